import assert from "node:assert/strict";
import { join, posix } from "node:path";
import { PROJECT_ROOT, runTool } from "../scripts/project.ts";
import { filesBelow } from "../src/platform/files.ts";
import { program } from "./support/program.ts";

/** A folder imports only from itself and from lower layers, so the three groups never import one another. */
const LAYERS = [["platform"], ["tools", "store"], ["setup", "mcp"], ["missions", "adapter", "governance", "report"], [
  "app",
], ["cli"]];
const layerOf = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));

Deno.test("imports point down, and only src/mcp knows the SDK", () => {
  for (const file of filesBelow(join(PROJECT_ROOT, "src"))) {
    const [folder] = file.split("/");
    assert(layerOf(folder) >= 0, `${folder} has no layer`);
    for (
      const [, specifier] of Deno.readTextFileSync(join(PROJECT_ROOT, "src", file)).matchAll(
        /(?:from |import\()"([^"]+)"/g,
      )
    ) {
      if (specifier.startsWith("@modelcontextprotocol")) assert.equal(folder, "mcp", file);
      if (!specifier.startsWith(".")) continue;
      const [imported] = posix.join(posix.dirname(file), specifier).split("/");
      assert(imported === folder || layerOf(imported) < layerOf(folder), `${file} imports ${specifier}`);
    }
  }
});

Deno.test("a hook loads neither the SDK nor a schema, and SQLite's users never load the PostgreSQL driver", async () => {
  const { modules } = JSON.parse(await runTool(Deno.execPath(), ["info", "--json", "main.ts"]));
  const packagesLoadedWith = (...files) => {
    const loaded = new Set(files.map((file) => new URL(`../${file}`, import.meta.url).href));
    for (const specifier of loaded) {
      const { dependencies = [] } = modules.find((one) => one.specifier === specifier) ?? {};
      for (const { code, isDynamic } of dependencies) if (code && !isDynamic) loaded.add(code.specifier);
    }
    return [...loaded].flatMap((specifier) => /^npm:\/?(.+?)@/.exec(specifier)?.[1] ?? []);
  };
  const heavy = (...files) => {
    const loaded = packagesLoadedWith("main.ts", "src/store/sqlite/store.ts", ...files);
    return ["@modelcontextprotocol/sdk", "zod", "pg"].filter((name) => loaded.includes(name));
  };
  assert.deepEqual(heavy("src/cli/commands/hook.ts", "src/workflows/attention/unfinished_work.ts"), []);
  assert.deepEqual(heavy("src/mcp/server.ts", "src/toolsets/toolbox.ts", "src/toolsets/runner.ts"), [
    "@modelcontextprotocol/sdk",
    "zod",
  ]);
});

// The minifier inlines a `using` whose variable is used once, and the resource is then never closed.
Deno.test("every `using` of the source survives in the bundle", () => {
  const count = (path) => Deno.readTextFileSync(path).match(/\busing [\w$]+ ?=/g)?.length ?? 0;
  const inSource = filesBelow(join(PROJECT_ROOT, "src")).reduce(
    (sum, file) => sum + count(join(PROJECT_ROOT, "src", file)),
    0,
  );
  assert.equal(count(program()), inSource);
});
