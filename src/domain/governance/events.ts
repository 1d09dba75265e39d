import type { Evidence, Grade, ToolCall } from "./evidence.ts";
import type { Metrics } from "./assessment.ts";

export const VERDICTS = ["proceed", "guide", "pause", "reject"] as const;
export type Verdict = typeof VERDICTS[number];

/** A pause or a reject. It stands until a `resumed` event. */
export interface Halt {
  verdict: "pause" | "reject";
  since: number;
  reasons: string[];
  /** The agent that earned it, which is an ancestor when it was inherited. */
  origin: string;
  /** A person ordered it, and only a person's command lifts it. */
  by_person?: true;
  /** Successful calls and outcomes since it began. */
  good_evidence: number;
  /** What is left of the trial, once it has been given. */
  trial?: { tool_calls_left: number; begins_left: number };
  grant?: { code_digest: string; expires_at: number };
}

/** What the child of a halted agent starts with. */
export interface Inheritance {
  halt: Halt;
  evidence: Evidence;
  /** The parent's pauses, counted back from the child's first check-in. */
  pauses: number[];
}

export interface CheckIn {
  kind: "check_in";
  prediction_id: string;
  /** A digest of the call, when it carried an update_id, which is how a retry is recognised. */
  update_digest?: string;
  response_text: string;
  complexity?: number;
  confidence?: number;
  /** The attempt that the confidence is for, when the call names one. */
  attempt?: string;
  steps: ToolCall[];
  /** Set when a hook checked in for the agent, at the end of a turn. */
  by_hook?: true;
  /** What the agent was told. It is history, and no part of the state. */
  told?: { verdict: Verdict; metrics: Metrics };
}

/** A tool call that a hook saw. */
export interface HookedCall {
  kind: "tool_call";
  step: ToolCall;
  /** A digest that is equal when a host delivers one event twice. */
  key?: string;
  /** A digest of the host's ID for the call. A call that went to the background has two events with one ID. */
  call_id?: string;
  /** Set when the hook then asked for a check-in. */
  reminded?: true;
}

export interface Outcome {
  kind: "outcome";
  outcome_id: string;
  grade: Grade;
  detail?: string;
  /** Who gave the receipt. */
  reporter?: string;
}

export interface Resumed {
  kind: "resumed";
  by: "self_recovery" | "review" | "operator";
  reason: string;
  conditions: string[];
}

/** The events of an agent's stream that bear on its conduct. */
export type ConductEvent =
  | CheckIn
  | Outcome
  | Resumed
  | HookedCall
  /** A person spoke to it, so what it does next was asked for. */
  | { kind: "prompted" }
  | { kind: "calibration"; confidence: number; correct: boolean }
  /** The agent's attempt in a mission began or ended. These tie its claims to its attempts. */
  | { kind: "attempt_began" | "attempt_ended"; attempt: string; mission?: string }
  | { kind: "halted"; verdict: Halt["verdict"]; reasons: string[]; origin: string; by_person?: true }
  | { kind: "trial"; reflection: string; tool_calls: number }
  /** Another agent under the same halt took its one trial. */
  | { kind: "trial_taken" }
  | { kind: "trial_used"; on: "begin" | "operation" }
  | { kind: "granted"; code_digest: string; expires_at: number }
  | { kind: "review_requested"; session_id: string }
  | { kind: "conditions_agreed"; conditions: string[] };

/** An event with the Unix time at which it was stored. */
export type Timed<Event> = Event & { at: number };
