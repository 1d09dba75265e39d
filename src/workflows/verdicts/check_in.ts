import { randomUUID } from "node:crypto";
import type { Policy } from "../../config/policy.ts";
import type { CheckIn } from "../../domain/governance/events.ts";
import { type ReportedCall, toolCallsOf, withoutOverlap } from "../../domain/governance/reported_calls.ts";
import { digestOfJson, sha256 } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { findEvents } from "../../store/streams.ts";
import { type Agent, agentStreams, recordEvidence } from "../agents/agent_stream.ts";

export interface CheckInReport {
  response_text: string;
  complexity?: number;
  confidence?: number;
  attempt?: string;
  recent_tool_results?: ReportedCall[];
  update_id?: string;
  by_hook?: true;
}

const PREDICTION_ID_CHARS = 20;

/** Records a check-in and judges it. The same `update_id` again is a retry, and records nothing. */
export async function checkIn(
  tx: Transaction,
  agent: Agent,
  update: CheckInReport,
  policy: Policy,
): Promise<{ agent: Agent; prediction_id: string; replayed: boolean }> {
  const { response_text, complexity, confidence, attempt, recent_tool_results = [], update_id, by_hook } = update;
  const prediction_id = sha256(`${agent.id}\n${update_id ?? randomUUID()}`).slice(0, PREDICTION_ID_CHARS);
  const update_digest = update_id && digestOfJson(update);
  const [earlier] = update_id ? await findEvents(tx, agentStreams, agent.id, [prediction_id]) : [];
  if (earlier) {
    if ((earlier.event as CheckIn).update_digest === update_digest) return { agent, prediction_id, replayed: true };
    throw new Refusal("EVENT_ID_CONFLICT", `update_id "${update_id}" belongs to another check-in`, {
      next_action: "To retry, resend the identical call. Give a new check-in a new update_id, or none.",
    });
  }
  const at = await tx.now();
  const { calls_were_seen, evidence, checked_in_at } = agent.state;
  // Hooks have reported the same calls already.
  const steps = calls_were_seen
    ? []
    : withoutOverlap(evidence.steps, toolCallsOf(recent_tool_results, checked_in_at, at));
  const event = {
    kind: "check_in" as const,
    at,
    prediction_id,
    update_digest,
    response_text,
    complexity,
    confidence,
    attempt,
    steps,
    by_hook,
  };
  return { agent: await recordEvidence(tx, agent, event, policy), prediction_id, replayed: false };
}
