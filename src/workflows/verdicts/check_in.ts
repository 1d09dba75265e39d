import { randomUUID } from "node:crypto";
import { digestOfJson, sha256 } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Policy } from "../../config/policy.ts";
import type { Transaction } from "../../store/store.ts";
import { findEvents } from "../../store/streams.ts";
import type { CheckIn, Outcome } from "../../domain/governance/events.ts";
import { type Agent, agentStreams, gradeKey, judge } from "../agents/agent_stream.ts";
import type { OutcomeType, Step } from "../../domain/governance/evidence.ts";

export interface ToolResult {
  tool: string;
  is_bad: boolean;
  summary?: string;
  call_digest?: string;
  result_digest?: string;
}

export interface Update {
  response_text: string;
  complexity?: number;
  confidence?: number;
  recent_tool_results?: ToolResult[];
  update_id?: string;
}

/** Enough to tell apart the few dozen calls that are ever compared. */
const STEP_DIGEST_CHARS = 12;
const PREDICTION_ID_CHARS = 20;

export function stepOf({ tool, is_bad, summary, call_digest, result_digest = summary }: ToolResult, at: number): Step {
  const short = (text: string | undefined): string | undefined =>
    text ? sha256(`${tool}\n${text}`).slice(0, STEP_DIGEST_CHARS) : undefined;
  return {
    tool,
    ok: !is_bad,
    at,
    call: short(call_digest),
    result: short(result_digest ?? (is_bad ? "failed" : undefined)),
  };
}

/** Reported calls carry no time, so they are spread evenly over the time since the last check-in. */
export function stepsOf(results: ToolResult[], since: number, now: number): Step[] {
  const gap = Math.max(0, now - since) / results.length;
  return results.map((result, index) => stepOf(result, now - gap * (results.length - 1 - index)));
}

/**
 * Some clients send their last few calls each time. An overlap is dropped only when it holds different calls and
 * something new follows it, since otherwise it may be a loop.
 */
export function withoutOverlap(held: Step[], sent: Step[]): Step[] {
  const keyOf = ({ call, result, ok }: Step): string => `${call} ${result} ${ok}`;
  const [before, now] = [held.map(keyOf), sent.map(keyOf)];
  for (let length = Math.min(before.length, now.length - 1); length > 1; length--) {
    const overlap = now.slice(0, length);
    const repeats = overlap.every((key, index) => key === before[before.length - length + index]);
    if (repeats && new Set(overlap).size > 1 && now.slice(length).some((key) => !overlap.includes(key))) {
      return sent.slice(length);
    }
  }
  return sent;
}

export async function checkIn(
  tx: Transaction,
  agent: Agent,
  update: Update,
  policy: Policy,
): Promise<{ agent: Agent; prediction_id: string; replayed: boolean }> {
  const { response_text, complexity, confidence, recent_tool_results = [], update_id } = update;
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
  const { hooked, evidence, checked_in_at } = agent.state;
  const steps = hooked ? [] : withoutOverlap(evidence.steps, stepsOf(recent_tool_results, checked_in_at, at));
  const event = {
    kind: "check_in" as const,
    at,
    prediction_id,
    update_digest,
    response_text,
    complexity,
    confidence,
    steps,
  };
  return { agent: await judge(tx, agent, event, policy), prediction_id, replayed: false };
}

export interface Report {
  outcome_type: OutcomeType;
  prediction_id?: string;
  detail?: string;
}

export async function reportOutcome(
  tx: Transaction,
  agent: Agent,
  { outcome_type: type, prediction_id, detail }: Report,
  policy: Policy,
): Promise<{ agent: Agent; outcome_id: string; replayed: boolean }> {
  let { prediction, evidence: { confidence } } = agent.state;
  // During a pause, an outcome that names no claim is new evidence, not part of the claim that failed.
  if (agent.state.halt) prediction = undefined;
  if (prediction_id !== undefined) {
    const found = await findEvents(tx, agentStreams, agent.id, [prediction_id, gradeKey(prediction_id)]);
    const [claim, earlier] = [found[0]?.event, found[1]?.event as Outcome | undefined];
    if (claim?.kind !== "check_in") {
      throw new Refusal("PREDICTION_NOT_FOUND", `You made no prediction "${prediction_id}"`);
    }
    if (earlier?.grade.type === type) return { agent, outcome_id: earlier.outcome_id, replayed: true };
    if (earlier) throw new Refusal("PREDICTION_ALREADY_GRADED", `"${prediction_id}" was graded ${earlier.grade.type}`);
    [prediction, confidence] = [prediction_id, claim.confidence];
  }
  const grade = { type, observed: false, sampled: prediction_id !== undefined, confidence, prediction };
  const event = { kind: "outcome" as const, at: await tx.now(), outcome_id: randomUUID(), grade, detail };
  return { agent: await judge(tx, agent, event, policy), outcome_id: event.outcome_id, replayed: false };
}
