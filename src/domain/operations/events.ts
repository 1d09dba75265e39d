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
}

/** A person's word on whether an uncertain operation happened. */
export interface Finding {
  outcome: typeof FINDINGS[number];
  note: string;
}

/** How a run ended: with a result, or with a request that was sent and never answered. */
export type RunEnding = { kind: "recorded"; result: OperationResult } | { kind: "unanswered"; cause: string };

export type Resolution = { kind: "resolved" } & Finding;

export type OperationEvent = ({ kind: "reserved" } & Reservation | RunEnding | Resolution) & { at: number };
