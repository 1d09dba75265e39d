import type { Mission } from "./definition.ts";

export const FACTS = ["requested", "stage", "receipt", "budget"] as const;
export type Fact = typeof FACTS[number];

export const OUTCOMES = ["ok", "failed", "unknown"] as const;
export const RECEIPTS: readonly string[] = ["accepted", "needs-work"];

/** The one role that may speak for each fact. */
export const SOURCE_ROLES: Record<Fact, keyof Mission["sources"]> = {
  requested: "principal",
  budget: "principal",
  stage: "operator",
  receipt: "observer",
};

/** Who recorded an event, when the caller had an identity. */
export interface Actor {
  uuid: string;
  ancestors: string[];
  /** Recognised by name alone. */
  weak?: true;
}

interface Recorded {
  id: string;
  at: number;
  /** The digest of the batch as it was sent, which is how a resend is recognised. */
  batch: string;
  actor?: Actor;
}

export interface Observe extends Recorded {
  kind: "observe";
  fact: Fact;
  value: string | number;
  source: string;
  evidence: string;
  observed_at: number;
  /** When a receipt really reached the store, if its `at` is another Unix time. Events stored in format 2 lack it. */
  recorded_at?: number;
}

export interface Begin extends Recorded {
  kind: "begin";
  /** When it really reached the store, in Unix seconds, if `at` is the caller's time or the mission's own clock. */
  recorded_at?: number;
  action: string;
}

export interface End extends Recorded {
  kind: "end";
  begin_id: string;
  outcome?: typeof OUTCOMES[number];
  evidence?: string;
  duration_seconds?: number;
}

export type RecordedEvent = Observe | Begin | End;

/** A person's word that the times after `at` came from a wrong clock. */
export interface ClockAccepted {
  kind: "clock_accepted";
  id: string;
  at: number;
  note?: string;
  /** The attempt that the clock's jump was charged to, if there was one. */
  refund?: { action: string; seconds: number; timed: boolean };
}

/** Any event after the definition. */
export type LaterEvent = RecordedEvent | ClockAccepted;

/** Position 0 of a mission's stream is its definition, so an event's position is the revision that it made. */
export type MissionEvent = { kind: "create"; mission: Mission } | LaterEvent;
