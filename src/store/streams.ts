import { canonicalJson, sha256 } from "../platform/digest.ts";
import type { Transaction } from "./store.ts";

/** One family of append-only streams, and how its events fold into a state. */
export interface StreamKind<State, Event> {
  name: string;
  /** Raised whenever the same events would fold to another state or label, so that stored ones are derived again. */
  version: number;
  /** Pure. The state is undefined before the first event. */
  evolve(state: State | undefined, event: Event): State;
  /** The event's idempotency key, if it has one. */
  eventId?(event: Event): string | undefined;
  /** A label that makes the stream findable without reading the others. */
  attention?(state: State): string | undefined;
}

export interface Stream<State> {
  id: string;
  length: number;
  /** The digest of the last event, and so of the whole history. */
  digest: string;
  state: State;
}

export interface StoredEvent<Event> {
  position: number;
  digest: string;
  event: Event;
}

/** Keeps a statement under SQLite's and PostgreSQL's limits on parameters. */
const ROWS_PER_STATEMENT = 500;

/** A chain starts from its stream's name, so that one stream's events cannot pass for another's. */
export function chainStart(kind: string, id: string): string {
  return sha256(`${kind}\n${id}`);
}

export function chainLink(previous: string, body: string): string {
  return sha256(`${previous}\n${body}`);
}

const STREAM_COLUMNS = ["id", "length", "digest", "state"] as const;

function toStream<State>(row: Stream<string>): Stream<State> {
  return { id: row.id, length: row.length, digest: row.digest, state: JSON.parse(row.state) as State };
}

function toEvent<Event>(
  { position, digest, body }: { position: number; digest: string; body: string },
): StoredEvent<Event> {
  return { position, digest, event: JSON.parse(body) as Event };
}

export async function loadStream<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  id: string,
): Promise<Stream<State> | undefined> {
  await tx.lock(kind.name, id);
  const row = await tx.db.selectFrom("streams").select(STREAM_COLUMNS)
    .where("kind", "=", kind.name).where("id", "=", id).executeTakeFirst();
  return row && toStream(row);
}

/** For reading only: it takes no lock. In the order of the IDs. */
export async function loadStreams<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  ids: readonly string[],
): Promise<Stream<State>[]> {
  if (ids.length === 0) return [];
  const rows = await tx.db.selectFrom("streams").select(STREAM_COLUMNS)
    .where("kind", "=", kind.name).where("id", "in", ids).execute();
  return rows.map(toStream<State>).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/** Appends to a stream loaded in this transaction, or starts a new one when given an ID. */
export async function appendEvents<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  to: Stream<State> | string,
  events: readonly Event[],
): Promise<Stream<State>> {
  const isNew = typeof to === "string";
  const id = isNew ? to : to.id;
  let { length, digest, state } = isNew ? { length: 0, digest: chainStart(kind.name, id), state: undefined } : to;
  const rows = events.map((event) => {
    const body = canonicalJson(event);
    state = kind.evolve(state, event);
    digest = chainLink(digest, body);
    return {
      kind: kind.name,
      stream_id: id,
      position: length++,
      event_id: kind.eventId?.(event) ?? null,
      body,
      digest,
    };
  });
  if (state === undefined) throw new Error(`A new ${kind.name} stream needs an event`);

  const head = { length, digest, state: JSON.stringify(state), attention: kind.attention?.(state) ?? null };
  if (isNew) await tx.db.insertInto("streams").values({ kind: kind.name, id, ...head }).execute();
  else await tx.db.updateTable("streams").set(head).where("kind", "=", kind.name).where("id", "=", id).execute();
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    await tx.db.insertInto("events").values(rows.slice(start, start + ROWS_PER_STATEMENT)).execute();
  }
  return { id, length, digest, state };
}

/** In ID order. With `attention`, only the streams that carry that label. */
export async function listStreams<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  afterId: string,
  limit: number,
  attention?: string,
): Promise<Stream<State>[]> {
  const all = tx.db.selectFrom("streams").select(STREAM_COLUMNS).where("kind", "=", kind.name).where(
    "id",
    ">",
    afterId,
  );
  const rows = await (attention ? all.where("attention", "=", attention) : all).orderBy("id").limit(limit).execute();
  return rows.map(toStream<State>);
}

export async function countStreams<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  attention?: string,
): Promise<number> {
  const all = tx.db.selectFrom("streams").select((eb) => eb.fn.countAll().as("count")).where("kind", "=", kind.name);
  const { count } = await (attention ? all.where("attention", "=", attention) : all).executeTakeFirstOrThrow();
  return Number(count);
}

/** Walks every stream of a kind, a page at a time. */
export async function* eachStream<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  attention?: string,
): AsyncGenerator<Stream<State>> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const streams: Stream<State>[] = await listStreams(tx, kind, after, ROWS_PER_STATEMENT, attention);
    yield* streams;
    after = streams.at(-1)?.id;
  }
}

export async function readEvents<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  id: string,
  fromPosition: number,
  limit: number,
): Promise<StoredEvent<Event>[]> {
  const rows = await tx.db.selectFrom("events").select(["position", "digest", "body"])
    .where("kind", "=", kind.name).where("stream_id", "=", id).where("position", ">=", fromPosition)
    .orderBy("position").limit(limit).execute();
  return rows.map(toEvent<Event>);
}

/** The events that carry these idempotency keys, in journal order. */
export async function findEvents<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  id: string,
  eventIds: readonly string[],
): Promise<StoredEvent<Event>[]> {
  // Sorted here: with an ORDER BY the planner walks the whole stream by position instead of using the key index.
  const rows = await tx.db.selectFrom("events").select(["position", "digest", "body"])
    .where("kind", "=", kind.name).where("stream_id", "=", id).where("event_id", "in", eventIds).execute();
  return rows.map(toEvent<Event>).sort((a, b) => a.position - b.position);
}
