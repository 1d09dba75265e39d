import { join } from "node:path";
import { ISOLATION_FLAGS, permissionFlags } from "../../src/platform/program.ts";
import { platformOf } from "../../src/setup/catalog.ts";
import { runTool } from "../project.ts";
import { executableName } from "./targets.ts";

export interface Compiler {
  command: string;
  version: string;
}

/** The compiler's version is the runtime that a native executable carries. */
export async function findCompiler(): Promise<Compiler> {
  const command = Deno.env.get("DENO_COMPILER") ?? Deno.execPath();
  return { command, version: /^deno (\S+)/.exec(await runTool(command, ["--version"]))?.[1] ?? "0" };
}

/** Writes the one script that every target runs. Minified, because even code that is never run is parsed at start-up. */
export async function bundle(folder: string): Promise<string> {
  const path = join(folder, executableName("portable"));
  await runTool(Deno.execPath(), ["bundle", "--frozen", "--minify", "--output", path, "main.ts"]);
  const shebang = ["#!/usr/bin/env -S deno run", ...ISOLATION_FLAGS, ...permissionFlags("linux")].join(" ");
  Deno.writeTextFileSync(path, `${shebang}\n${Deno.readTextFileSync(path)}`);
  // The compiler embeds the script's modification time; without this no two builds would be equal.
  Deno.utimeSync(path, 0, 0);
  return path;
}

export async function compile(script: string, target: string, compiler: Compiler, folder: string): Promise<void> {
  const output = join(folder, executableName(target));
  if (target === "portable") {
    Deno.writeFileSync(output, Deno.readFileSync(script), { mode: 0o755 });
    return;
  }
  const flags = [...ISOLATION_FLAGS, "--no-check", ...permissionFlags(platformOf(target).os)];
  await runTool(
    compiler.command,
    ["compile", ...flags, "--target", target, "--output", output, script],
    join(script, ".."),
  );
}
