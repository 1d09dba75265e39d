import assert from "node:assert/strict";
import { observe } from "../../support/missions.ts";
import { given, NOW } from "../../support/rules.ts";

const delivered = (at) => given([observe("requested", "published", { at }), observe("stage", "published", { at })]);
const receivedAt = (at, value = "accepted") => delivered(at).and([observe("receipt", value, { at })]);

function lateness(mission) {
  const { facts, reason } = mission.snapshot();
  return [facts.receipt.counts, facts.receipt.recorded_late, /recorded late/.test(reason)];
}

Deno.test("a receipt is late only if it was stale by the real time of recording", () => {
  assert.deepEqual(lateness(receivedAt(NOW - 3600)), [true, undefined, false]);
  assert.deepEqual(lateness(receivedAt(NOW - 3601)), [true, true, true]);
  assert.deepEqual(lateness(receivedAt(NOW - 3601, "needs-work")), [true, true, true]);
  const split = observe("receipt", "accepted", { at: NOW - 2000, observed_at: NOW - 4000 });
  assert.deepEqual(lateness(delivered(NOW - 5000).and([split])), [true, true, true]);
});

Deno.test("a receipt on the mission's own clock is never late", () => {
  assert.deepEqual(lateness(receivedAt(7)), [true, undefined, false]);
});

Deno.test("a prompt receipt replaces a late one", () => {
  assert.deepEqual(lateness(receivedAt(NOW - 9000).and([observe("receipt", "accepted")])), [true, undefined, false]);
});
