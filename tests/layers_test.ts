import assert from "node:assert/strict";
import { join, posix } from "node:path";
import { PROJECT_ROOT } from "../scripts/project.ts";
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

// The minifier inlines a `using` whose variable is used once, and the resource is then never closed.
Deno.test("every `using` of the source survives in the bundle", () => {
  const count = (path) => Deno.readTextFileSync(path).match(/\busing [\w$]+ ?=/g)?.length ?? 0;
  const inSource = filesBelow(join(PROJECT_ROOT, "src")).reduce(
    (sum, file) => sum + count(join(PROJECT_ROOT, "src", file)),
    0,
  );
  assert.equal(count(program()), inSource);
});
