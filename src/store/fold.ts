import type { Tables } from "./tables.ts";

/** One family of append-only streams, and how its events fold into a state. */
export interface StreamKind<State, Event> {
  name: string;
  /** Raised whenever the same events would fold to another state or label, so that stored ones are derived again. */
  version: number;
  /** Pure. The state is undefined before the first event. */
  evolve(state: State | undefined, event: Event): State;
  /** The event's idempotency key, if it has one. It is stored with the event, so no version may change it. */
  eventId?(event: Event): string | undefined;
  /** A label that makes the stream findable without reading the others. */
  attention?(state: State): string | undefined;
}

/** For code that treats every kind alike. */
export type AnyStreamKind = StreamKind<unknown, never>;

export type FoldedColumns = Pick<Tables["streams"], "state" | "attention" | "fold_version">;

/** The columns of a stream's row that its fold decides. */
export function foldedColumns<State, Event>(kind: StreamKind<State, Event>, state: State): FoldedColumns {
  return { state: JSON.stringify(state), attention: kind.attention?.(state) ?? null, fold_version: kind.version };
}
