import { randomUUID } from "node:crypto";
import type { Policy } from "../../config/policy.ts";
import type { Outcome } from "../../domain/governance/events.ts";
import type { OutcomeType } from "../../domain/governance/evidence.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { findEvents } from "../../store/streams.ts";
import { type Agent, agentStreams, gradeKey, recordEvidence } from "../agents/agent_stream.ts";

export interface OutcomeReport {
  outcome_type: OutcomeType;
  prediction_id?: string;
  detail?: string;
}

/** The claim that an outcome speaks of, and the outcome that has graded it already, if there is one. */
async function namedClaim(
  tx: Transaction,
  agent: Agent,
  prediction: string,
): Promise<{ prediction?: string; confidence?: number; gradedBy?: Outcome }> {
  const [stated, graded] = await findEvents(tx, agentStreams, agent.id, [prediction, gradeKey(prediction)]);
  if (stated?.event.kind !== "check_in") {
    throw new Refusal("PREDICTION_NOT_FOUND", `You made no prediction "${prediction}"`);
  }
  return { prediction, confidence: stated.event.confidence, gradedBy: graded?.event as Outcome | undefined };
}

function latestClaim({ state }: Agent): { prediction?: string; confidence?: number; gradedBy?: undefined } {
  // During a pause, an outcome that names no claim is new evidence, not part of the claim that failed.
  return { prediction: state.halt ? undefined : state.prediction, confidence: state.evidence.confidence };
}

/** Records an agent's own word on how its work turned out. A claim is graded once, and the same report again is a retry. */
export async function reportOutcome(
  tx: Transaction,
  agent: Agent,
  { outcome_type: type, prediction_id, detail }: OutcomeReport,
  policy: Policy,
): Promise<{ agent: Agent; outcome_id: string; replayed: boolean }> {
  const sampled = prediction_id !== undefined;
  const { prediction, confidence, gradedBy } = sampled
    ? await namedClaim(tx, agent, prediction_id)
    : latestClaim(agent);
  if (gradedBy?.grade.type === type) return { agent, outcome_id: gradedBy.outcome_id, replayed: true };
  if (gradedBy) throw new Refusal("PREDICTION_ALREADY_GRADED", `"${prediction_id}" was graded ${gradedBy.grade.type}`);

  const outcome_id = randomUUID();
  const grade = { type, observed: false, sampled, confidence, prediction };
  const event = { kind: "outcome" as const, at: await tx.now(), outcome_id, grade, detail };
  return { agent: await recordEvidence(tx, agent, event, policy), outcome_id, replayed: false };
}
