import assert from "node:assert/strict";
import { describeInternalError } from "../../src/platform/internal_errors.ts";

/** Under `deno test` this file is the program, so its own URL is what a convincing forged frame would name. */
const FORGED_FRAME = `    at ${new URL("SECRET.js", import.meta.url)}:1:1`;

Deno.test("neither a message that imitates frames, nor a function's name, nor a thrown string is reported", () => {
  const { SECRET } = { SECRET: () => new RangeError(`SECRET\n${FORGED_FRAME}\n${FORGED_FRAME}`) };
  const report = describeInternalError(SECRET(), "tool t");
  assert.match(report, /^INTERNAL_ERROR in tool t: RangeError .*\n {2}at internal_errors_test\.ts:8:\d+\n/);
  assert.doesNotMatch(report + describeInternalError("SECRET", "tool t"), /SECRET/);
});
