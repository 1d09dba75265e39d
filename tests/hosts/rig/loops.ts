import { join } from "node:path";
import type { Host } from "./host.ts";
import type { Step } from "./steps.ts";

const TEST = `import assert from "node:assert";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

test("the sum is right", () => {
  console.log("pid " + process.pid + " works in " + mkdtempSync(tmpdir() + "/sum-"));
  assert.equal(1 + 1, 3);
});
`;

/** Gives the project a test that always fails, with a new timing, process ID and temporary name. Returns its run. */
export function failingTestRun(host: Host): Step {
  Deno.writeTextFileSync(join(host.project, "sum.test.mjs"), TEST);
  return { shell: "node --test sum.test.mjs" };
}

export function repeated<Item>(times: number, ...items: Item[]): Item[] {
  return Array.from({ length: times }, () => items).flat();
}
