import type { JsonObject } from "../../platform/json.ts";
import type { Reading } from "../../config/rules.ts";
import type { OperationResult } from "./results.ts";

export const FINDINGS = ["happened", "did-not-happen"] as const;

/** What is stored before an operation runs. */
export interface Reservation {
  tool: string;
  request: JsonObject;
  /** A digest of the tool, the request and everything registered that it uses. For a guarded call, of the host's call. */
  identity: string;
  /** The agent that made the call, if it had an identity. */
  by?: string;
  /** Present if a host runs the operation, under a project's once rule. */
  guard?: Guard;
}

/** A project's content, under a rule that is once for each. */
export interface FilesSeen {
  /** The digest of the files that the rule counts. */
  files?: string;
  /** The digest of those that Git tracks, if the rule names none. */
  tracked?: string;
}

/** One of format 3 has only `rule`, `projects`, `call` and `files`, and its `identity` is a digest of its arguments. */
export interface Guard extends FilesSeen {
  rule: string;
  /** What the rule guarded, by which it is found again under another name. */
  actions?: string[];
  /** A digest of which files the rule counted. */
  basis?: string;
  /** Digests of the names that the project goes by. Two that have one in common are the same project. */
  projects: string[];
  /** Digests of what a copy of the project would share with it. They are of use once it has left its path. */
  marks?: string[];
  /** The checkout that it ran in. */
  root?: string;
  /** A digest of the host's session and call, by which its end finds it. */
  call: string;
  /** The ID of the key of the digests in `readings`. */
  key?: string;
  readings?: Reading[];
  /** The references of the like calls that did not stand in its way. */
  repeats?: string[];
}

/**
 * A host showed how a guarded call ended. With `unknown` it is over, and its status was hidden. Its files are those
 * afterwards: what the call itself wrote must not make it a new operation.
 */
export interface GuardedEnding extends FilesSeen {
  kind: "ended";
  outcome: "succeeded" | "failed" | "unknown" | "did-not-run";
  /** It either failed, or was not reached. */
  line_failed?: true;
}

/** A guarded call whose own files are not known counts as made on these. */
export interface FilesNoted extends FilesSeen {
  kind: "files_noted";
  basis: string;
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

export type LaterEvent = RunEnding | GuardedEnding | FilesNoted | Resolution | Allowance;

export type OperationEvent = ({ kind: "reserved" } & Reservation | LaterEvent) & { at: number };
