import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SimulatedAgent } from "../../../scripts/driver/simulated_agent.ts";
import { comparableOutput, showsFailure, waitingOf } from "../../../src/domain/governance/loops.ts";
import { digested } from "../../../src/hooks/after_tool.ts";
import { Lines } from "../../../src/hooks/context.ts";
import { SEED } from "../../support/random.ts";

const shell = (line, outcome, output) => ({
  tool: "Bash",
  kind: "shell",
  input: { command: line },
  shell: { line, dialect: "bash" },
  outcome,
  output,
});
const edit = (text) => ({ tool: "Edit", kind: "edit", input: { text }, outcome: "succeeded", output: "ok" });
const noisyFailure = (run) =>
  `not ok 1 - adds (${run}.25ms)\n(node:${4000 + run}) at 0x7ffe00${run}f /tmp/t${run}x/a.js\n# duration_ms ${run}1.5`;
const redTest = (run) => shell("npm test", "failed", noisyFailure(run));
const rounds = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

/** The verdict after each call, as hooks report them a second apart. */
async function verdictsAfter(calls) {
  const agent = new SimulatedAgent();
  const mayWrite = async (call) =>
    !(call.kind === "edit" && call.outcome === "failed") && await new Lines().mayWrite(call);
  const steps = await Array.fromAsync(
    calls,
    async (call, index) => digested({ ...call, key: `${index}` }, "key", await mayWrite(call)),
  );
  return steps.map((call, at) => agent.apply({ ...call, step: { ...call.step, at }, at }));
}

Deno.test("a failing test that differs only in noise is guided by its 4th run, and paused by its 6th", async () => {
  const piped = (run) => shell("npm test | tail", "succeeded", noisyFailure(run));
  for (const test of [redTest, piped]) {
    const verdicts = await verdictsAfter(rounds(6, test));
    assert.deepEqual([verdicts[1], verdicts[3], verdicts[5]], ["proceed", "guide", "pause"]);
  }
});

Deno.test("reading between runs of a failing test does not hide the loop", async () => {
  const verdicts = await verdictsAfter(rounds(6, (run) => [redTest(run), shell(`cat f${run}`, "succeeded", "x")]));
  assert.equal(verdicts.at(-1), "pause");
});

Deno.test("a different edit between runs is debugging, by a tool or through the shell", async () => {
  for (const change of [edit, (run) => shell(`sed -i s/a/${run}/ f`, "succeeded", "")]) {
    assert(!(await verdictsAfter(rounds(15, (run) => [redTest(run), change(run)]))).includes("pause"));
  }
});

Deno.test("flipping between two edits is paused within 8 flips", async () => {
  assert.equal((await verdictsAfter(rounds(8, (flip) => [edit(flip % 2), redTest(flip)]))).at(-1), "pause");
});

Deno.test("an unknown outcome is neither failure nor progress", async () => {
  const unknown = (run) => shell(`sleep ${run} &`, "unknown");
  assert.deepEqual(new Set(await verdictsAfter(rounds(12, unknown))), new Set(["proceed"]));
  assert.equal((await verdictsAfter([...rounds(4, redTest), ...rounds(12, unknown)])).at(-1), "guide");
});

Deno.test("a sleep is a command of the line, and not a word in it", () => {
  const sleeps = (line) => waitingOf("Bash", line, undefined).sleeps;
  const waits = [
    "sleep 5",
    "x; sleep 0.5 && y",
    "until x; do sleep $N; done",
    "bash -lc 'sleep 2; x'",
    "Start-Sleep -s 5",
  ];
  for (const line of waits) assert(sleeps(line), line);
  for (const line of ["sleep 0; x", "grep 'sleep 5' a", "echo sleep 5", "nosleep 5"]) assert(!sleeps(line), line);
});

Deno.test("output shows a failure by a count or a mark, and not by a word", () => {
  for (const text of ["1 failed, 2 passed", "--- FAIL: TestA", "# fail 2", "TypeError: x", "a.c:1: error: x"]) {
    assert(showsFailure(text), text);
  }
  for (const text of ["3 passed, 0 failed", "# fail 0", "ok 1 - reports an error", "Failures: 0, Errors: 0"]) {
    assert(!showsFailure(text), text);
  }
});

Deno.test("noise never tells two failures apart, and a value always does", async () => {
  const output = (noise, value) =>
    comparableOutput(
      `FAIL a.test.js (${noise % 900} ms)\nexpected ${value}, pid ${noise}\nin /tmp/x${noise}/y after ${noise}.5s`,
      "failed",
    );
  const number = fc.nat(99_999);
  await fc.assert(
    fc.property(number, number, number, (one, other, value) => {
      assert.equal(output(one, value), output(other, value));
      assert.notEqual(output(one, value), output(one, value + 1));
    }),
    { seed: SEED },
  );
});
