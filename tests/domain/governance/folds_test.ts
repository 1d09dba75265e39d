import { OUTCOME_TYPES } from "../../../src/domain/governance/evidence.ts";
import { reviewStreams } from "../../../src/domain/governance/review_stream.ts";
import { agentStreams } from "../../../src/workflows/agents/agent_stream.ts";
import { assertFingerprint } from "../../support/fingerprint.ts";

const timed = (events) => events.map((event, at) => ({ ...event, at }));

/** Every kind of event, often enough to fill each bounded list. */
function agentRound(round) {
  const step = { tool: "bash", ok: round % 3 > 0, at: round, call: `${round % 7}`, result: `${round % 2}` };
  const attempt = `attempt-${round}`;
  const grade = { type: OUTCOME_TYPES[round % 5], sampled: true, confidence: round / 50, prediction: `${round}` };
  return [
    { kind: "attempt_began", attempt },
    { kind: "check_in", prediction_id: `${round}`, confidence: round / 50, steps: [step] },
    { kind: "tool_call", step: { ...step, witnessed: !step.ok || undefined } },
    { kind: "prompted" },
    { kind: "attempt_ended", attempt },
    { kind: "halted", verdict: "pause", reasons: [], origin: "agent" },
    round % 2 ? { kind: "trial", tool_calls: 20 } : { kind: "trial_taken" },
    { kind: "trial_used", on: round % 4 === 1 ? "begin" : "operation" },
    { kind: "outcome", grade: { ...grade, observed: round % 8 === 0, attempt: round % 4 ? undefined : attempt } },
    { kind: "calibration", confidence: 0.5, correct: step.ok },
    { kind: "granted", code_digest: "code", expires_at: round },
    { kind: "review_requested", session_id: "review" },
    { kind: "conditions_agreed", conditions: [`${round}`] },
    { kind: "presence", presence: ["active", "idle", "archived"][round % 3] },
  ];
}

Deno.test("the agent fold changes only with its version", () => {
  const events = [
    { kind: "onboarded", name: "ada", model_type: "any", ancestors: [] },
    ...Array.from({ length: 50 }, (_, round) => agentRound(round)).flat(),
    { kind: "named", name: "grace", model_type: "other" },
    { kind: "resumed", by: "review", conditions: ["Test first"] },
    { kind: "review_requested", session_id: "review" },
    { kind: "halted", verdict: "pause", reasons: [], origin: "agent", by_person: true },
  ];
  assertFingerprint(agentStreams, timed(events), { version: 4, digest: "1653d1cb801bf167" });
});

Deno.test("the review fold changes only with its version", () => {
  const synthesis = (by, agrees, proposed_conditions) => ({
    kind: "synthesis",
    by,
    synthesis: { agrees, proposed_conditions },
  });
  const events = [
    { kind: "requested", by: "a", reason: "Why", evidence: {}, halted: true },
    { kind: "thesis", by: "a", thesis: { root_cause: "Haste", proposed_conditions: ["One"] } },
    { kind: "antithesis", by: "b", antithesis: { reasoning: "No" } },
    synthesis("a", true),
    synthesis("b", false),
    synthesis("b", true, ["Two"]),
    synthesis("a", true, [" two"]),
    { kind: "escalated" },
    { kind: "closed" },
  ];
  assertFingerprint(reviewStreams, timed(events), { version: 1, digest: "8c4d334422bee62a" });
});
