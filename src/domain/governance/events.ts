import type { Evidence, Grade, Step } from "./evidence.ts";
import type { Metrics } from "./metrics.ts";

export const VERDICTS = ["proceed", "guide", "pause", "reject"] as const;
export type Verdict = typeof VERDICTS[number];

/** Only an active agent can be stuck. Presence has no bearing on a pause. */
export type Presence = "active" | "idle" | "archived";

/** A pause or a reject. It stands until a `resumed` event. */
export interface Halt {
  verdict: "pause" | "reject";
  since: number;
  reasons: string[];
  /** The agent that earned it, which is an ancestor when it was inherited. */
  origin: string;
  /** Successful calls and outcomes since it began. */
  good_evidence: number;
  trial?: { tool_calls_left: number; begins_left: number };
  grant?: { code_digest: string; expires_at: number };
}

export interface Onboarded {
  kind: "onboarded";
  name: string;
  model_type: string;
  /** Nearest first. */
  ancestors: string[];
  /** Its parent's pauses are counted back from the child's first check-in. */
  inherited?: { halt: Halt; evidence: Evidence; pauses: number[] };
}

export interface CheckIn {
  kind: "check_in";
  prediction_id: string;
  /** A digest of the call, when it carried an update_id, which is how a retry is recognised. */
  update_digest?: string;
  response_text: string;
  complexity?: number;
  confidence?: number;
  steps: Step[];
  /** What the agent was told. It is history, and no part of the state. */
  told?: { verdict: Verdict; metrics: Metrics };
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

export type Happening =
  | Onboarded
  | CheckIn
  | Outcome
  | Resumed
  | { kind: "tool_call"; step: Step; reminded?: true }
  | { kind: "calibration"; confidence: number; correct: boolean }
  | { kind: "halted"; verdict: Halt["verdict"]; reasons: string[]; origin: string }
  | { kind: "trial"; reflection: string; tool_calls: number }
  | { kind: "trial_used"; on: "begin" | "operation" }
  | { kind: "granted"; code_digest: string; expires_at: number }
  | { kind: "review_requested"; session_id: string }
  | { kind: "conditions_agreed"; conditions: string[] }
  | { kind: "presence"; presence: Presence; by?: string; hooked?: true };

export type AgentEvent = Happening & { at: number };
