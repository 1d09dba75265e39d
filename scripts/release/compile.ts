import { basename, join } from "node:path";
import { filesBelow } from "../../src/platform/files.ts";
import { permissionFlags, RUNTIME_FLAGS } from "../../src/platform/program.ts";
import { platformOf } from "../../src/install/catalog.ts";
import { runTool } from "../project.ts";
import { withPageScript } from "./page_script.ts";
import { executableName } from "./targets.ts";

/** What main.ts loads. Split along with the other commands, what a hook needs would lie in many more chunks. */
const ENTRIES = ["./src/cli/commands/hook.ts", "./src/cli/run.ts"];

export interface Compiler {
  command: string;
  version: string;
}

/** The compiler's version is the runtime that a native executable carries. */
export async function findCompiler(): Promise<Compiler> {
  const command = Deno.env.get("DENO_COMPILER") ?? Deno.execPath();
  return { command, version: /^deno (\S+)/.exec(await runTool(command, ["--version"]))?.[1] ?? "0" };
}

const REQUIRE_BUILT_IN = "(id)=>globalThis.process.getBuiltinModule(id)";

/**
 * The bundler's prelude loads node:module in every command, which only a few lazily loaded packages need. And where the
 * minifier gives `require` a name with a `$` in it, the bundler adds no prelude, and leaves a function that only throws.
 */
function deferRequire(code: string): string {
  return code
    .replace(/import\{createRequire as ([\w$]+)\} ?from ?"node:module";/, `var $1=()=>${REQUIRE_BUILT_IN};`)
    .replace(
      /var ([\w$]+)=\([\w$]+=>typeof require<"u".*?Dynamic require of .*? is not supported'\)\}\);/,
      (whole, name) => `var ${name}=${REQUIRE_BUILT_IN};`.padEnd(whole.length),
    );
}

/** The SDK imports these for a validator that src/mcp/server.ts replaces. To load them would slow every start. */
export const UNUSED_PACKAGES = ["--external=ajv", "--external=ajv-formats"];

/** The text keeps its length, so that the source map stays true. */
function withoutUnusedImports(code: string): string {
  const imports = /import ([\w$]+) from"ajv(?:-formats)?";/g;
  const without = code.replace(imports, (whole, name) => `var ${name};`.padEnd(whole.length));
  if (/(from|import) ?"ajv(-formats)?"/.test(without)) {
    throw new Error("The bundle still imports a package that it lacks");
  }
  return without;
}

/**
 * Writes the program, minified, and returns its entry file. The portable package is one script. An executable holds
 * the same code in chunks, because even code that is never run is parsed when its file is loaded.
 */
export async function bundle(
  folder: string,
  form: "script" | "chunks",
  entry = "main.ts",
  moreFlags: string[] = [],
): Promise<string> {
  const flags = entry === "main.ts" ? [...UNUSED_PACKAGES, ...moreFlags] : moreFlags;
  const write = (to: string, ...args: string[]): Promise<string> =>
    runTool(Deno.execPath(), ["bundle", "--frozen", "--minify", ...flags, "--outdir", to, ...args]);
  if (form === "script") await write(folder, entry);
  else {
    // One at a time: on a new machine Deno first downloads its bundler, and two that do so at once can fail.
    await write(folder, ...ENTRIES.map((path) => `--external=${path}`), entry);
    for (const path of ENTRIES) await write(join(folder, basename(path, ".ts")), "--code-splitting", path);
  }
  for (const path of filesBelow(folder).filter((name) => name.endsWith(".js")).map((name) => join(folder, name))) {
    const code = withoutUnusedImports(deferRequire(Deno.readTextFileSync(path)))
      .replace(/import\("\.\/src\/cli\/(?:commands\/)?(\w+)\.ts"\)/g, 'import("./$1/$1.js")');
    Deno.writeTextFileSync(path, await withPageScript(code));
    // The compiler embeds modification times; without this no two builds would be equal.
    Deno.utimeSync(path, 0, 0);
  }
  return join(folder, `${basename(entry, ".ts")}.js`);
}

export async function compile(script: string, target: string, compiler: Compiler, folder: string): Promise<void> {
  const output = join(folder, executableName(target));
  if (target === "portable") {
    const shebang = ["#!/usr/bin/env -S deno run", ...RUNTIME_FLAGS, ...permissionFlags("linux")].join(" ");
    Deno.writeTextFileSync(output, `${shebang}\n${Deno.readTextFileSync(script)}`, { mode: 0o755 });
    return;
  }
  // The code cache would lie in the shared temporary folder, and be run without being verified.
  const flags = [...RUNTIME_FLAGS, "--no-check", "--no-code-cache", ...permissionFlags(platformOf(target).os)];
  await runTool(
    compiler.command,
    ["compile", ...flags, "--target", target, "--output", output, script],
    join(script, ".."),
  );
}
