// A hook is a new process, so a line that turns out to concern no rule must not pay for what only a match needs.
import assert from "node:assert/strict";
import { packagesLoadedWith, readModuleGraph } from "../support/module_graph.ts";

const source = await readModuleGraph();

for (const file of ["src/hooks/once.ts", "src/hooks/checks.ts"]) {
  Deno.test(`${file} loads neither the store's code nor a YAML parser before a line has matched`, () => {
    const loaded = packagesLoadedWith(source, ["src/cli/commands/hook.ts", file]);
    assert.deepEqual(["kysely", "yaml"].filter((name) => loaded.has(name)), []);
  });
}
