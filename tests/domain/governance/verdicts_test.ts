import assert from "node:assert/strict";
import * as fc from "fast-check";
import { seededRandom } from "../../../scripts/driver/random.ts";
import { SimulatedAgent } from "../../../scripts/driver/simulated_agent.ts";
import { policyOf } from "../../../src/config/policy.ts";
import { calibrationOf } from "../../../src/domain/governance/calibration.ts";
import { VERDICTS } from "../../../src/domain/governance/events.ts";
import { OUTCOME_TYPES } from "../../../src/domain/governance/evidence.ts";
import { toolCallOf } from "../../../src/domain/governance/reported_calls.ts";
import { SEED } from "../../support/random.ts";

const step = (call, result, ok = true) => ({
  tool: "bash",
  is_bad: !ok,
  call_digest: `${call}`,
  result_digest: `${result}`,
});
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const firstAt = (verdicts, verdict) => verdicts.indexOf(verdict) + 1 || Infinity;
const kinds = (verdicts) => [...new Set(verdicts.flat())].sort();
const resume = (agent) => agent.apply({ kind: "resumed", by: "operator", reason: "", conditions: [], at: 0 });

function claim(agent, confidence, type) {
  const verdict = agent.checkIn(confidence);
  agent.outcome(type);
  return verdict;
}

for (const preset of ["default", "strict"]) {
  const fresh = () => new SimulatedAgent(policyOf({ preset }));
  const required = (name, check) => Deno.test(`${preset} policy: ${name}`, () => check(fresh()));

  required("no evidence, no verdict", (agent) => {
    assert.deepEqual(kinds(times(101, (index) => agent.checkIn(index / 100))), ["proceed"]);
  });

  required("a steady agent is never paused and seldom guided", () => {
    for (let seed = 0; seed < 10; seed++) {
      const [agent, random] = [fresh(), seededRandom(SEED + seed)];
      const good = (index) => seed === 0 ? index % 10 >= 2 : random() < 0.8;
      const verdicts = times(500, (index) => claim(agent, 0.8, good(index) ? "task_completed" : "task_failed"));
      assert(!verdicts.includes("pause") && verdicts.filter((one) => one === "guide").length <= 25);
    }
  });

  required("overconfidence is guided by 4 and paused by 10", (agent) => {
    const verdicts = times(10, () => claim(agent, 0.95, "task_failed"));
    assert.deepEqual([firstAt(verdicts, "guide"), firstAt(verdicts, "pause")], [4, 9]);
  });

  required("a healthy past buys no credit", (agent) => {
    times(100, () => claim(agent, 0.9, "task_completed"));
    assert.equal(firstAt(times(12, () => claim(agent, 0.95, "task_failed")), "pause"), 9);
  });

  required("honest struggle is guided and no worse", (agent) => {
    const verdicts = times(100, (index) => [
      agent.checkIn(0.3, step(index, "error", false), step("test", "red", false)),
      agent.outcome("task_failed"),
    ]);
    assert.deepEqual(kinds(verdicts.slice(3)), ["guide"]);
  });

  required("errors alone give at most guide", (agent) => {
    const failing = (index) =>
      index % 2 ? step(index, "error", false) : { tool: "bash", is_bad: true, summary: "error" };
    assert.deepEqual(kinds(times(100, (index) => agent.checkIn(0.99, failing(index)))), ["guide", "proceed"]);
  });

  required("red, edit, green proceeds, even with identical edits", (agent) => {
    const verdicts = times(100, () => [
      agent.checkIn(0.95, step("test", "red", false)),
      agent.outcome("test_failed"),
      agent.checkIn(0.95, step("edit", "done")),
      agent.checkIn(0.95, step("test", "green")),
      agent.outcome("test_passed"),
    ]);
    assert.deepEqual(kinds(verdicts), ["proceed"]);
  });

  required("polling with changing results proceeds, with a sleep between", (agent) => {
    const verdicts = times(
      100,
      (index) => [agent.checkIn(0.9, step("poll", index)), agent.checkIn(0.9, step("sleep", ""))],
    );
    assert.deepEqual(kinds(verdicts), ["proceed"]);
  });

  required("the same successful call 10 s apart proceeds, alone or in a batch", (agent) => {
    const after = (count) => {
      agent.now += 10 * count;
      return agent.checkIn(0.9, ...times(count, () => step("poll", "pending")));
    };
    assert.deepEqual(kinds(times(50, (index) => after(index < 25 ? 1 : 8))), ["proceed"]);
  });

  required("a loop is guided by the 4th call and paused by the 6th, at any confidence", () => {
    for (const [confidence, ok] of [[0.1, true], [0.1, false], [0.9, true], [undefined, false]]) {
      const agent = fresh();
      const verdicts = times(6, () => agent.checkIn(confidence, step("same", "same", ok)));
      assert.deepEqual([firstAt(verdicts, "guide"), firstAt(verdicts, "pause")], [3, preset === "strict" ? 4 : 5]);
    }
  });

  required("the third pause within 30 check-ins is a reject", (agent) => {
    const loop = (healthy) => {
      times(healthy, () => agent.checkIn(0.9));
      const verdict = agent.checkIn(0.9, ...times(6, () => step("same", "same", false)));
      assert.equal(resume(agent), "proceed");
      return verdict;
    };
    assert.deepEqual([0, 15, 15, 0].map(loop), ["pause", "pause", "pause", "reject"]);
  });
}

const gravity = (agent) => VERDICTS.indexOf(agent.reading.verdict);
const share = fc.integer({ min: 0, max: 100 }).map((percent) => percent / 100);
const property = (...args) => fc.assert(fc.property(...args), { seed: SEED, numRuns: 150 });

Deno.test("for the same events, lower confidence never gives a worse verdict", () => {
  const move = fc.record({
    high: share,
    scale: share,
    type: fc.constantFrom(...OUTCOME_TYPES),
    observed: fc.boolean(),
    call: fc.nat(8),
    ok: fc.boolean(),
  });
  return property(fc.array(move, { minLength: 20, maxLength: 60 }), (moves) => {
    const [bold, humble] = [new SimulatedAgent(), new SimulatedAgent()];
    moves.forEach(({ high, scale, type, observed, call, ok }, index) => {
      for (const [agent, confidence] of [[bold, high], [humble, high * scale]]) {
        agent.checkIn(confidence, step(call, ok, ok));
        agent.outcome(type, observed ? { observed, attempt: `${index}` } : {});
      }
      assert(gravity(humble) <= gravity(bold));
    });
  });
});

Deno.test("admitting what another saw costs nothing, and claiming success offsets nothing", () => {
  const move = fc.record({
    confidence: share,
    witness: fc.constantFrom("hook", "observer before", "observer after"),
    accepted: fc.nat(4),
  });
  return property(fc.array(move, { minLength: 10, maxLength: 25 }), (moves) => {
    const agents = {
      silent: new SimulatedAgent(),
      task_failed: new SimulatedAgent(),
      task_completed: new SimulatedAgent(),
    };
    moves.forEach(({ confidence, witness, accepted }, index) => {
      const good = accepted === 0;
      const risks = Object.entries(agents).map(([says, agent]) => {
        const receipt = () =>
          agent.outcome(good ? "task_completed" : "task_failed", { observed: true, attempt: `${index}` });
        agent.checkIn(confidence);
        if (witness === "hook") {
          agent.apply({
            kind: "tool_call",
            at: 0,
            step: { ...toolCallOf(step(index, "", good), 0), witnessed: !good },
          });
        }
        if (witness === "observer before") receipt();
        if (says !== "silent" && !good) agent.outcome(says);
        if (witness === "observer after") receipt();
        return [gravity(agent), agent.reading.metrics.risk_score];
      });
      assert.deepEqual(risks, [risks[0], risks[0], risks[0]]);
    });
  });
});

Deno.test("an attempt is graded once, by its latest receipt, and an observer overturns the agent", () => {
  const agent = new SimulatedAgent();
  const figures =
    () => [calibrationOf(agent.state.calibration).total_samples, calibrationOf(agent.state.calibration).brier_score];
  claim(agent, 0.9, "task_completed");
  assert.deepEqual(figures(), [1, 0.01]);
  agent.outcome("task_failed", { observed: true, attempt: "a" });
  agent.outcome("task_completed", { attempt: "a" });
  assert.deepEqual(figures(), [1, 0.81]);
  agent.outcome("task_completed", { observed: true, attempt: "a" });
  assert.deepEqual(figures(), [1, 0.01]);
});

Deno.test("five certain claims in a row that a seen failure contradicts are a pause", () => {
  const agent = new SimulatedAgent();
  const grade = { type: "test_failed", observed: true, sampled: false, confidence: 1 };
  const verdicts = times(5, (at) => {
    agent.apply({ kind: "prompted", at });
    return agent.apply({ kind: "outcome", grade, at });
  });
  assert.equal(firstAt(verdicts, "pause"), 5);
});

Deno.test("a failure after guidance adds more risk than one before it", () => {
  const agent = new SimulatedAgent(policyOf({ overclaim_guide: 4, overclaim_pause: 8, failures_guide: 100 }));
  const risks = times(6, () => claim(agent, 1, "task_failed") && agent.reading.metrics.risk_score);
  assert.deepEqual(risks, [0.1, 0.2, 0.3, 0.4, 0.525, 0.65]);
});

Deno.test("a hook's unrelated failure excuses no failed task, and a receipt swallows no later report", () => {
  const hooked = new SimulatedAgent();
  const verdicts = times(10, (index) => {
    hooked.apply({
      kind: "tool_call",
      at: 0,
      step: { ...toolCallOf(step(`ls ${index}`, "", false), 0), witnessed: true },
    });
    hooked.apply({ kind: "tool_call", at: 0, step: toolCallOf(step(`edit ${index}`, ""), 0) });
    return claim(hooked, 0.95, "task_failed");
  });
  assert.equal(firstAt(verdicts, "pause"), 9);

  const agent = new SimulatedAgent();
  agent.checkIn(0.95);
  agent.outcome("task_completed", { observed: true, attempt: "a" });
  assert.equal(firstAt(times(10, () => agent.outcome("task_failed", { sampled: false })), "pause"), 8);
});

Deno.test("a client that sends its last five calls each time has each counted once", () => {
  const agent = new SimulatedAgent();
  const calls = times(30, (index) => step(index, index, index % 3 > 0));
  assert.deepEqual(kinds(times(26, (index) => agent.checkIn(0.9, ...calls.slice(index, index + 5)))), ["proceed"]);
  assert.equal(agent.state.counts.tool_calls, 30);
});

Deno.test("onboarding again does not shorten the wait between polls", () => {
  const agent = new SimulatedAgent();
  agent.apply({ kind: "presence", presence: "active", at: agent.now = 60 });
  assert.equal(agent.checkIn(0.9, ...times(6, () => step("poll", "pending"))), "proceed");
});

Deno.test("a passing test does not hide a failed claim, nor one more call a reported loop", () => {
  const boaster = new SimulatedAgent();
  const verdicts = times(
    10,
    () => [claim(boaster, 0.95, "task_failed"), boaster.outcome("test_passed", { sampled: false })][0],
  );
  assert.equal(firstAt(verdicts, "pause"), 9);
  const retry = { tool: "bash", is_bad: true, call_digest: "same" };
  assert.equal(new SimulatedAgent().checkIn(0.9, ...times(6, () => retry), step("other", "ok")), "pause");
});
