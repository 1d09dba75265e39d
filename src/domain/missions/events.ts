import type { Counts } from "../../adapters/runners/summary.ts";
import type { Weakening } from "../../config/rules.ts";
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

/** Who can say that work is done, from the least weight to the most. */
export const VERIFIERS = ["self", "agent", "checks", "person"] as const;
export type Verifier = typeof VERIFIERS[number];

/** Whose word an event is. */
export interface Voice {
  actor?: Actor;
  /** The connection that it came by, and the root agents that its actor is related to or shared a connection with. */
  ties?: string[];
  /** Set by a person's command, or for the project's checks. No tool call can set it. */
  by?: "person" | "checks";
}

/** Why a receipt was stored without effect. */
export type Overruling = "reviewer_required" | "objection_stands" | "stronger_stands";

interface Recorded extends Voice {
  id: string;
  at: number;
  /** The digest of the batch as it was sent, which is how a resend is recognised. */
  batch: string;
}

/** A run that a receipt of the project's checks rests on. */
export interface PassedCheck {
  name: string;
  run: string;
  at: number;
  files_digest: string;
  changed_tests: string[];
  weakened?: Weakening[];
}

/** Where one of the project's checks stood on the files that were delivered. It completes nothing. */
export interface DeliveredCheck {
  name: string;
  state: "passed" | "likely" | "failed" | "unknown" | "stale" | "never";
  changed_tests: string[];
  weakened?: Weakening[];
  /** The ID of the run that gives the state. */
  run?: string;
  /** The folder of its packr.jsonc, when the work was done under more than one. */
  project?: string;
  /** Format 3 has none of the following. */
  command?: string;
  counts?: Counts;
  files_digest?: string;
  /** The project's root. */
  folder?: string;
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
  /** Decided when the receipt is admitted, so that receipts stored under earlier rules keep their effect. */
  overruled?: Overruling;
  checks?: PassedCheck[];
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
  /** The attempt delivered nothing: its worker `released` it, or it was `taken` from them. */
  given_up?: "released" | "taken";
  /** Why the worker could not have it verified. Only a person can then accept it. */
  unverified_reason?: string;
  check_states?: DeliveredCheck[];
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

/** Progress, for whoever comes next. */
export interface Noted extends Recorded {
  kind: "note";
  text: string;
}

export interface Cancelled extends Recorded {
  kind: "cancel";
  note?: string;
}

/** A change to what is wanted, or to when. What it replaces stays in the earlier events. */
export interface Amended extends Recorded {
  kind: "amend";
  title?: string;
  details?: string;
  /** All that the task now comes after. */
  after?: string[];
  priority?: number;
}

/** A task that was given back goes behind the others of its priority. One given back in format 3 kept its place. */
export interface Requeued extends Recorded {
  kind: "requeue";
  /** More that it must wait for. */
  after?: string[];
}

/** An event that somebody gave. */
export type SpokenEvent = RecordedEvent | Noted | Cancelled | Amended | Requeued;

/** Any event after the definition. */
export type LaterEvent = SpokenEvent | ClockAccepted;

/** What a task has beyond a mission. Its title is the mission's objective. */
export interface Task extends Voice {
  added_at: number;
  details?: string;
  /** The missions that must be done first. */
  after: string[];
  priority?: number;
  /** The least that may complete it. */
  reviewer: Verifier;
  project?: string;
}

/** Position 0 of a mission's stream is its definition, so an event's position is the revision that it made. */
export type MissionEvent = { kind: "create"; mission: Mission; task?: Task } | LaterEvent;
