import assert from "node:assert/strict";
import { prepareState } from "../../src/config/state_directory.ts";
import { Deadline } from "../../src/platform/clock.ts";
import { leaveCaller, takeCaller } from "../../src/workflows/sessions/next_caller.ts";
import { scratch } from "../support/program.ts";

function callers() {
  const workspace = scratch();
  prepareState(workspace, undefined);
  return {
    leave: (instance, session, ms = 8000) =>
      leaveCaller(workspace, instance, { host: "qwen", session, call: "1" }, new Deadline(ms)),
    take: (instance) => takeCaller(workspace, "qwen", instance)?.session,
  };
}

Deno.test("a word is taken once, and only by the server of its own running host", async () => {
  const { leave, take } = callers();
  await leave("one", "first");
  await leave("one", "first");
  await leave("two", "second");
  assert.deepEqual(["three", "two", "one", "one"].map(take), [undefined, "second", "first", undefined]);
});

Deno.test("a second call waits until the word of the first is taken", async () => {
  const { leave, take } = callers();
  await leave("one", "first");
  const waiting = leave("one", "second");
  assert.equal(take("one"), "first");
  await waiting;
  assert.equal(take("one"), "second");
});

Deno.test("the word of a call that never came gives way", async () => {
  const { leave, take } = callers();
  await leave("one", "refused");
  await leave("one", "next", 50);
  assert.equal(take("one"), "next");
});
