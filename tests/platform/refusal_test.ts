import assert from "node:assert/strict";
import { refuseProblems } from "../../src/platform/refusal.ts";
import { jsonBytes } from "../../src/platform/text.ts";

Deno.test("a refusal of many long keys fits in a host's result, and counts those that it leaves out", () => {
  const problems = Array.from({ length: 60 }, (_, n) => ({ path: `${n}${"語".repeat(400)}`, message: "unknown key" }));
  const body = refuseProblems("INVALID_ARGUMENTS", problems).body();
  assert(jsonBytes(body) < 25_000);
  assert(body.message.endsWith(`and ${60 - body.fields.length} more`));
});
