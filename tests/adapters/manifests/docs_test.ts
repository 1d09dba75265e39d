import assert from "node:assert/strict";
import { scan } from "../../../src/adapters/gape/scan.ts";
import { treeOf } from "./reading.ts";

Deno.test("the example in the docs gives the output that it shows", async () => {
  const page = Deno.readTextFileSync(new URL("../../../docs/reference/manifests.md", import.meta.url));
  const [files, output] = [...page.matchAll(/```\w+\r?\n([^`]*)```/g)].map(([, block]) => block);
  const tree = Object.fromEntries([...files.matchAll(/^# (\S+)\r?\n([^#]*)/gm)].map(([, path, text]) => [path, text]));
  const { components: [{ dependencies }], warnings } = await scan(treeOf(tree));
  assert.deepEqual({ dependencies, warnings }, JSON.parse(output));
});
