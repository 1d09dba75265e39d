import assert from "node:assert/strict";
import { observe } from "../../support/missions.ts";
import { given, NOW } from "../../support/rules.ts";

const stage = (more = {}) => observe("stage", "draft", more);
const MISMATCH = { code: "CLOCK_CONVENTION_MISMATCH" };
const REGRESSION = { code: "CLOCK_REGRESSION" };

Deno.test("a mission with its own clock ages by it alone", () => {
  const mission = given([observe("requested", "published", { at: 0 }), stage({ at: 10, observed_at: 4 })]);
  assert.deepEqual([mission.snapshot().at, mission.snapshot().facts.stage.age_seconds, mission.next()], [10, 6, "act"]);
  assert.equal(mission.snapshot().suggested_events[0].at, 10);
  assert.equal(mission.snapshot(3601).needs.fact, "requested");
  assert.throws(() => mission.snapshot(9), REGRESSION);
});

Deno.test("the two clocks do not mix", () => {
  assert.throws(() => given([stage({ at: 1 }), stage()]), MISMATCH);
  assert.throws(() => given([stage({ at: 1 }), stage({ at: NOW })]), MISMATCH);
  assert.throws(() => given([stage(), stage({ at: 5 })]), MISMATCH);
  assert.throws(() => given([stage({ observed_at: 5 })]), MISMATCH);
  assert.throws(() => given([stage()]).snapshot(5), MISMATCH);
});

Deno.test("a Unix time may be two seconds ahead, and no more", () => {
  assert.equal(given([stage({ at: NOW + 2 })]).snapshot().at, NOW + 2);
  assert.throws(() => given([stage({ at: NOW + 2.1 })]), MISMATCH);
  assert.throws(() => given([stage({ observed_at: NOW * 1000 })]), MISMATCH);
});

Deno.test("automatic time absorbs a step back of two seconds; a longer one stops writes but not reads", () => {
  assert.equal(given([stage()]).and([stage()], NOW - 2).snapshot(undefined, NOW - 2).at, NOW);
  assert.throws(() => given([stage()]).and([stage()], NOW - 3), REGRESSION);
  assert.equal(given([stage()]).snapshot(undefined, NOW - 100).at, NOW);
  assert.throws(() => given([stage(), stage({ at: NOW - 0.5 })]), REGRESSION);
  assert.throws(() => given([stage({ observed_at: NOW + 1 })]), REGRESSION);
});
