import assert from "node:assert/strict";
import { DEFAULT_POLICY } from "../../../src/config/policy.ts";
import { inheritanceFrom, newConduct } from "../../../src/domain/governance/conduct.ts";
import { attemptRecovery, nextPauseRejects, scoredVerdictOf } from "../../../src/domain/governance/verdict.ts";
import { whyUnfitToReview } from "../../../src/workflows/recovery/reviewer_fitness.ts";

const working = newConduct(undefined, 0);
const halted = (more) => ({ ...working, halt: { verdict: "pause", origin: "origin", good_evidence: 0, ...more } });

Deno.test("a reflection earns a trial under a pause, and none under a reject", () => {
  const earned = (verdict) => attemptRecovery(halted({ verdict }), "I looped", DEFAULT_POLICY)?.kind;
  assert.deepEqual([earned("pause"), earned("reject")], ["trial", undefined]);
});

Deno.test("a pause counts toward a reject for 30 check-ins", () => {
  const rejectsAt = (check_ins) => nextPauseRejects({ pauses: [0, 10], counts: { check_ins } }, DEFAULT_POLICY);
  assert.deepEqual([rejectsAt(30), rejectsAt(31)], [true, false]);
});

Deno.test("an heir cannot use its origin's grant", () => {
  assert.equal(inheritanceFrom(halted({ grant: { code_digest: "code", expires_at: 1 } })).halt.grant, undefined);
});

Deno.test("an heir is not reviewed by another child of its origin", () => {
  const heir = { id: "heir", state: { ...halted(), ancestors: ["origin"] } };
  const reviewer = (...ancestors) => ({ id: "reviewer", state: { ...working, ancestors } });
  assert.match(whyUnfitToReview(reviewer("origin"), heir), /cannot review/);
  assert.equal(whyUnfitToReview(reviewer("stranger"), heir), undefined);
});

Deno.test("the margin is tight within 0.1 of the next verdict", () => {
  const margin = (level, risk) => scoredVerdictOf(working, { level, risk }, DEFAULT_POLICY).margin;
  assert.deepEqual(
    [margin("proceed", 0.29), margin("proceed", 0.3), margin("guide", 0.69), margin("guide", 0.7)],
    ["comfortable", "tight", "comfortable", "tight"],
  );
});
