import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";

/** Hands a test's counts to `deno task soak`, which adds them up. Only then does it fail for what was lost or doubled. */
export function settleTally({ kills, acknowledged, lost, operations, runTwice }) {
  const path = Deno.env.get("PACKR_SOAK_TALLY");
  const counts = { kills, acknowledged, lost: lost.length, operations, runTwice: runTwice.length };
  if (path) appendFileSync(path, JSON.stringify(counts) + "\n");
  assert.deepEqual({ lost, runTwice }, { lost: [], runTwice: [] });
}
