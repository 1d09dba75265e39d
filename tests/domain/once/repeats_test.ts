import assert from "node:assert/strict";
import { endOfGuarded, mayRunAgain } from "../../../src/domain/once/repeats.ts";

Deno.test("a call may run again only on a person's word, or where it is known not to have happened", () => {
  const cases = [
    [{ outcome: "succeeded", isAllowed: true }, true],
    [{ outcome: "did-not-run" }, true],
    [{ outcome: "succeeded", finding: "did-not-happen", retryFailed: true }, false],
    [{ outcome: "failed", finding: "happened", retryFailed: true }, false],
    [{ outcome: "failed", finding: "did-not-happen" }, true],
    [{ outcome: "failed", retryFailed: true }, true],
    [{ outcome: "failed" }, false],
    [{ outcome: "unknown", retryFailed: true }, false],
  ];
  assert.deepEqual(cases.map(([attempt]) => mayRunAgain(attempt)), cases.map(([, mayRun]) => mayRun));
});

Deno.test("only a certain end settles a reservation", () => {
  const command = { exitZeroProvesSuccess: true, failureIsItsOwn: true, wrappers: [] };
  const exited = (exitCode) => ({ exitCode, output: "" });
  const cases = [
    [command, { neverRan: true }, "did-not-run"],
    [command, { stillRunning: true, output: "" }, "open"],
    [{ ...command, background: true }, exited(0), "open"],
    [command, {}, "open"],
    [undefined, { outcome: "failed", output: "" }, "failed"],
    [command, exited(0), "succeeded"],
    [command, exited(1), "failed"],
    [command, exited(undefined), "unknown"],
    [{ ...command, wrappers: ["timeout"] }, exited(124), "unknown"],
    [{ ...command, failureIsItsOwn: false }, exited(1), "unknown"],
  ];
  const found = cases.map(([command, call]) => endOfGuarded({ command }, call).outcome ?? "open");
  assert.deepEqual(found, cases.map((one) => one[2]));
});
