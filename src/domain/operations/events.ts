import type { JsonObject } from "../../platform/json.ts";
import type { OperationResult } from "./results.ts";

export const FINDINGS = ["happened", "did-not-happen"] as const;

/** What is stored before an operation runs. */
export interface Reservation {
  tool: string;
  request: JsonObject;
  /** A digest of the tool, the request and everything registered that it uses. */
  identity: string;
  /** The agent that made the call, if it had an identity. */
  by?: string;
  /** Present if a host runs the operation, under a project's once rule. */
  guard?: Guard;
}

export interface Guard {
  rule: string;
  /** Digests of the names that the project goes by. Two that have one in common are the same project. */
  projects: string[];
  /** A digest of the host's session and call, by which its end finds it. */
  call: string;
  /** The digest of the project's files, under a rule that is once per content. */
  files?: string;
}

/** A host showed how a guarded call ended. With `unknown` it is over, and its status was hidden. */
export interface GuardedEnding {
  kind: "ended";
  outcome: "succeeded" | "failed" | "unknown" | "did-not-run";
  /** The files afterwards. What the call itself wrote must not make it a new operation. */
  files?: string;
}

/** A person lets a guarded call run once more. */
export interface Allowance {
  kind: "allowed";
  note?: string;
}

/** A person's word on whether an uncertain operation happened. */
export interface Finding {
  outcome: typeof FINDINGS[number];
  note: string;
}

/** How a run ended: with a result, or with a request that was sent and never answered. */
export type RunEnding = { kind: "recorded"; result: OperationResult } | { kind: "unanswered"; cause: string };

export type Resolution = { kind: "resolved" } & Finding;

export type LaterEvent = RunEnding | GuardedEnding | Resolution | Allowance;

export type OperationEvent = ({ kind: "reserved" } & Reservation | LaterEvent) & { at: number };
