import assert from "node:assert/strict";
import { judgeMode } from "../../src/platform/privacy/unix.ts";

Deno.test("on Unix, private means owned by the user with no group or other bit", () => {
  for (const mode of [0o100600, 0o100400, 0o040700]) assert.equal(judgeMode(mode, 7, 7), undefined);
  for (const bit of [0o40, 0o20, 0o10, 0o4, 0o2, 0o1]) assert.match(judgeMode(0o600 | bit, 7, 7), /other users/);
  assert.match(judgeMode(0o600, 8, 7), /belongs to user 8/);
});
