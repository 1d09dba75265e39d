// How a stream's events give its row: the state that they fold into, and the digests that chain them.
import { sha256 } from "../platform/digest.ts";
import type { Tables } from "./tables.ts";

/** What a stream is looked up by, besides its ID and its label. Each has an index. */
export interface StreamKeys {
  name?: string;
  /** The UUID of the agent that it belongs to. */
  owner?: string;
  /** Unix seconds. */
  seen_at?: number;
}

/** One family of append-only streams, and how its events fold into a state. */
export interface StreamKind<State, Event> {
  name: string;
  /** Raised whenever the same events would fold to another state, label or keys, so that stored ones are derived again. */
  version: number;
  /** Pure. The state is undefined before the first event. */
  evolve(state: State | undefined, event: Event): State;
  /** The event's idempotency key, if it has one. It is stored with the event, so no version may change it. */
  eventId?(event: Event): string | undefined;
  /** A label that makes the stream findable without reading the others. */
  attention?(state: State): string | undefined;
  keys?(state: State): StreamKeys;
}

/** For code that treats every kind alike. */
export type AnyStreamKind = StreamKind<unknown, never>;

/** The columns that queries find a stream by. */
const LOOKUP_COLUMNS = ["attention", "name", "owner", "seen_at"] as const;

export type FoldedColumns = Pick<Tables["streams"], "state" | "fold_version" | typeof LOOKUP_COLUMNS[number]>;

/** Quoted, because a host may put a NUL in a name, which PostgreSQL refuses in text. */
export function nameColumn(name: string): string {
  return JSON.stringify(name);
}

/** The columns of a stream's row that its fold decides. */
export function foldedColumns<State, Event>(kind: StreamKind<State, Event>, state: State): FoldedColumns {
  const { name, owner = null, seen_at = null } = kind.keys?.(state) ?? {};
  return {
    state: JSON.stringify(state),
    attention: kind.attention?.(state) ?? null,
    name: name === undefined ? null : nameColumn(name),
    owner,
    seen_at,
    fold_version: kind.version,
  };
}

export function hasSameLookups(row: FoldedColumns, expected: FoldedColumns): boolean {
  // A backup of an earlier format is checked as it is, without the later columns.
  return LOOKUP_COLUMNS.every((column) => (row[column] ?? null) === expected[column]);
}

/** A chain starts from its stream's name, so that one stream's events cannot pass for another's. */
export function chainStart(kind: string, id: string): string {
  return sha256(`${kind}\n${id}`);
}

export function chainLink(previous: string, body: string): string {
  return sha256(`${previous}\n${body}`);
}

/** For the default of a fold's switch. The compiler refuses the call while any event kind has no case of its own. */
export function unknownEvent(event: never): Error {
  return new Error(`No fold handles the event kind "${(event as { kind: string }).kind}"`);
}
