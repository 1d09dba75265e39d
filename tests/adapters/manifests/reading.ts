import assert from "node:assert/strict";
import { join } from "node:path";
import { writePrivate } from "../../../scripts/driver/site.ts";
import { scan } from "../../../src/adapters/gape/scan.ts";
import { scratch } from "../../support/program.ts";

/** Writes a tree, in which an object stands for its JSON. */
export function treeOf(files) {
  const root = scratch();
  for (const [path, content] of Object.entries(files)) {
    writePrivate(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return root;
}

/** A snapshot's dependencies, edges and warnings, each as one line. */
export async function linesOf(root) {
  const { components, warnings } = await scan(root);
  return {
    dependencies: components.flatMap((c) =>
      c.dependencies.map((d) => `${c.id} ${d.name} ${d.scope} ${d.version}`.trim())
    ),
    edges: components.flatMap((c) => c.edges.map((e) => `${c.id} ${e.to} ${e.kind}`)),
    warnings: warnings.map(({ path, message }) => `${path}: ${message}`),
  };
}

/** Declares a test of all that is read from a tree. A list that is left out must be empty. */
export function reads(name, files, { dependencies = [], edges = [], warnings = [] }) {
  Deno.test(name, async () => assert.deepEqual(await linesOf(treeOf(files)), { dependencies, edges, warnings }));
}
