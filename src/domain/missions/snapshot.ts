import * as z from "zod";
import type { Transaction } from "../../store/store.ts";
import type { Stream } from "../../store/streams.ts";
import { verificationOf, VERIFICATIONS } from "./authority.ts";
import { keepsOwnClock, snapshotTime } from "./clocks.ts";
import { decide, type Decision, DECISIONS, isFresh } from "./decision.ts";
import { missionShape } from "./definition.ts";
import { FACTS, VERIFIERS } from "./events.ts";
import { explain, rounded, sourceOf } from "./explanation.ts";
import { budgetLimit, countingReceipt, estimateSeconds, type MissionState, type Observation } from "./state.ts";
import { isHeldBack } from "./work_queries.ts";

const factSchema = z.object({
  value: z.union([z.string(), z.number()]),
  source: z.string(),
  age_seconds: z.number(),
  fresh: z.boolean(),
  counts: z.boolean().optional(),
  recorded_late: z.literal(true).optional(),
});

export const snapshotSchema = z.object({
  mission_id: z.string(),
  revision: z.int(),
  at: z.number(),
  decision: z.enum(DECISIONS),
  reason: z.string(),
  next_action: z.string(),
  suggested_events: z.array(z.record(z.string(), z.unknown())),
  facts: z.record(z.string(), factSchema),
  open_begin: z.object({ id: z.string(), action: z.string(), at: z.number() }).nullable(),
  budget: z.object({ limit: z.number(), spent: z.number() }),
  journal_digest: z.string(),
  needs: z.object({ fact: z.enum(FACTS), source: z.string() }).optional(),
  action: missionShape.shape.actions.element.optional(),
  observer_evidence: z.string().optional(),
  verification: z.enum(VERIFICATIONS).optional(),
  verified_by: z.enum(VERIFIERS).optional(),
});

export type Snapshot = z.output<typeof snapshotSchema>;

type FactView = z.output<typeof factSchema>;

function observationView(state: MissionState, held: Observation, at: number): FactView {
  const { value, source, time } = held;
  return { value, source, age_seconds: rounded(at - time), fresh: isFresh(state, held, at) };
}

/** Shows the receipt that counts, even if one that does not count was observed later. */
function receiptView(state: MissionState, latest: Observation, at: number): FactView {
  const counting = countingReceipt(state);
  if (!counting) return { ...observationView(state, latest, at), counts: false };
  const recorded_late = counting.late_age_seconds === undefined ? undefined : true;
  return { ...observationView(state, counting, at), counts: true, recorded_late };
}

function factsAt(state: MissionState, at: number): Snapshot["facts"] {
  const facts: Snapshot["facts"] = {};
  for (const fact of FACTS) {
    const held = state.facts[fact];
    if (held) facts[fact] = fact === "receipt" ? receiptView(state, held, at) : observationView(state, held, at);
  }
  return facts;
}

function fieldsOfDecision(state: MissionState, decided: Decision): Partial<Snapshot> {
  if ("fact" in decided) return { needs: { fact: decided.fact, source: sourceOf(state, decided.fact) } };
  if (decided.decision === "wait") return {};
  if (decided.decision === "complete") {
    return { verification: verificationOf(state, decided.receipt), verified_by: decided.receipt.verifier };
  }
  return {
    action: { ...decided.action, estimate_seconds: rounded(estimateSeconds(state, decided.action)) },
    observer_evidence: decided.decision === "repair" ? decided.receipt.evidence : undefined,
  };
}

export function snapshotOf({ id, digest, state }: Stream<MissionState>, at: number, heldBack = false): Snapshot {
  const decided = decide(state, at, heldBack);
  const { reason, next_action, suggested_events } = explain(state, decided);
  const open = state.open_begin;
  return {
    mission_id: id,
    revision: state.revision,
    at,
    decision: decided.decision,
    reason,
    next_action,
    suggested_events: keepsOwnClock(state) ? suggested_events.map((event) => ({ ...event, at })) : suggested_events,
    facts: factsAt(state, at),
    open_begin: open ? { id: open.id, action: open.action, at: open.begun.time } : null,
    budget: { limit: budgetLimit(state), spent: rounded(state.spent) },
    journal_digest: digest,
    ...fieldsOfDecision(state, decided),
  };
}

/** The snapshot at the caller's time, or else at the store's. */
export async function takeSnapshot(tx: Transaction, stream: Stream<MissionState>, at?: number): Promise<Snapshot> {
  return snapshotOf(stream, snapshotTime(stream.state, at, await tx.now()), await isHeldBack(tx, stream));
}
