import { canonicalJson } from "../platform/digest.ts";
import { Refusal } from "../platform/refusal.ts";
import { chainLink, chainStart, foldedColumns, type StreamKind } from "./fold.ts";
import { rowsOfPages } from "./pages.ts";
import { checkChain, type Head, replayStream } from "./replay.ts";
import { compiledOnce, type Transaction } from "./store.ts";
import type { Tables } from "./tables.ts";

export type { StreamKind };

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

const STREAM_COLUMNS = ["id", "length", "digest", "state", "fold_version"] as const;

type StreamRow = Pick<Tables["streams"], typeof STREAM_COLUMNS[number]>;

/** The stored state if this version of the fold stored it, and otherwise the one that the events give. */
async function stateOf<State, Event>(tx: Transaction, kind: StreamKind<State, Event>, row: StreamRow): Promise<State> {
  if (row.fold_version === kind.version) return JSON.parse(row.state) as State;
  const replay = await replayStream(tx, kind, row);
  if (!replay.damage) return replay.state;
  const name = `${kind.name} ${JSON.stringify(row.id)}`;
  const isFromLaterRelease = row.fold_version > kind.version && !await checkChain(tx, kind.name, row);
  if (isFromLaterRelease) throw new Refusal("STORE_TOO_NEW", `${name} holds an event that this release cannot read`);
  throw new Refusal("STORE_DAMAGED", `${name}, position ${replay.damage.position}: ${replay.damage.problem}`);
}

async function toStreams<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  rows: StreamRow[],
): Promise<Stream<State>[]> {
  const streams: Stream<State>[] = [];
  for (const row of rows) {
    streams.push({ id: row.id, length: row.length, digest: row.digest, state: await stateOf(tx, kind, row) });
  }
  return streams;
}

function toEvent<Event>(
  { position, digest, body }: { position: number; digest: string; body: string },
): StoredEvent<Event> {
  return { position, digest, event: JSON.parse(body) as Event };
}

const selectStream = compiledOnce((db, { kind, id }: { kind: string; id: string }) =>
  db.selectFrom("streams").select(STREAM_COLUMNS).where("kind", "=", kind).where("id", "=", id)
);

/** In a write, this also locks the stream, whether or not it exists yet. */
export async function loadStream<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  id: string,
): Promise<Stream<State> | undefined> {
  await tx.lock(kind.name, id);
  const [stream] = await toStreams(tx, kind, await selectStream(tx, { kind: kind.name, id }));
  return stream;
}

/** For reading only: it takes no lock. In the order of the IDs. */
export async function loadStreams<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  ids: readonly string[],
): Promise<Stream<State>[]> {
  const [id] = ids;
  if (id === undefined) return [];
  if (ids.length === 1) return await toStreams(tx, kind, await selectStream(tx, { kind: kind.name, id }));
  const rows = await tx.db.selectFrom("streams").select(STREAM_COLUMNS)
    .where("kind", "=", kind.name).where("id", "in", ids).execute();
  const places = new Map(ids.map((id, place) => [id, place]));
  rows.sort((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
  return await toStreams(tx, kind, rows);
}

/**
 * Finds no row if the label, the name or the owner has changed. SQLite rewrites the index of every column that is set,
 * even to the value that it has, and each index is one more page to sync.
 */
const updateState = compiledOnce((db, row: Tables["streams"] & { expectedLength: number }) => {
  const { length, digest, state, fold_version, seen_at } = row;
  return db.updateTable("streams").set({ length, digest, state, fold_version, seen_at })
    .where("kind", "=", row.kind).where("id", "=", row.id).where("length", "=", row.expectedLength)
    .where("attention", "is not distinct from", row.attention)
    .where("name", "is not distinct from", row.name)
    .where("owner", "is not distinct from", row.owner)
    .returning("id");
});

/** Stores a stream's new row, unless another writer has changed its length. Returns whether it did. */
async function storeRow(tx: Transaction, row: Tables["streams"], expectedLength: number): Promise<boolean> {
  const { kind, id, ...columns } = row;
  if (expectedLength === 0) {
    const insert = tx.db.insertInto("streams").values(row).onConflict((conflict) => conflict.doNothing());
    return await insert.returning("id").executeTakeFirst() !== undefined;
  }
  if ((await updateState(tx, { ...row, expectedLength })).length > 0) return true;
  const update = tx.db.updateTable("streams").set(columns)
    .where("kind", "=", kind).where("id", "=", id).where("length", "=", expectedLength);
  return await update.returning("id").executeTakeFirst() !== undefined;
}

/** The streams that each transaction has appended to. No other writer can change those before it ends. */
const appendedBy = new WeakMap<Transaction, Set<string>>();

async function advanceStream(tx: Transaction, row: Tables["streams"], expectedLength: number): Promise<void> {
  const appended = appendedBy.get(tx) ?? new Set<string>();
  const key = `${row.kind}\n${row.id}`;
  if (await storeRow(tx, row, expectedLength)) {
    appendedBy.set(tx, appended.add(key));
    return;
  }
  // A transaction that conflicts with itself would do so again at every retry.
  if (appended.has(key)) throw new Error(`Appended to an outdated copy of a ${row.kind} stream`);
  // The store runs the whole transaction again on this code.
  throw new Refusal("STORE_BUSY", `Another writer appended to ${row.kind} ${JSON.stringify(row.id)} first`);
}

const insertEvent = compiledOnce((db, row: Tables["events"]) => db.insertInto("events").values(row));

async function insertEvents(tx: Transaction, rows: Tables["events"][]): Promise<void> {
  if (rows[0] && rows.length === 1) {
    await insertEvent(tx, rows[0]);
    return;
  }
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    await tx.db.insertInto("events").values(rows.slice(start, start + ROWS_PER_STATEMENT)).execute();
  }
}

/**
 * Appends to a stream loaded in this transaction, or starts a new one when given an ID. If the stored stream is not
 * of that length, or exists when it should not, the transaction is run again.
 */
export async function appendEvents<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  to: Stream<State> | string,
  events: readonly Event[],
): Promise<Stream<State>> {
  const before: Head & { state?: State } = typeof to === "string"
    ? { id: to, length: 0, digest: chainStart(kind.name, to) }
    : to;
  const { id } = before;
  let { digest, state } = before;
  const rows: Tables["events"][] = [];
  for (const event of events) {
    const body = canonicalJson(event);
    state = kind.evolve(state, event);
    digest = chainLink(digest, body);
    const position = before.length + rows.length;
    rows.push({ kind: kind.name, stream_id: id, position, event_id: kind.eventId?.(event) ?? null, body, digest });
  }
  if (state === undefined) throw new Error(`A new ${kind.name} stream needs an event`);

  const length = before.length + rows.length;
  await advanceStream(tx, { kind: kind.name, id, length, digest, ...foldedColumns(kind, state) }, before.length);
  await insertEvents(tx, rows);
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
  let query = tx.db.selectFrom("streams").select(STREAM_COLUMNS)
    .where("kind", "=", kind.name).where("id", ">", afterId);
  if (attention) query = query.where("attention", "=", attention);
  return await toStreams(tx, kind, await query.orderBy("id").limit(limit).execute());
}

export async function countStreams<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  attention?: string,
): Promise<number> {
  let query = tx.db.selectFrom("streams").select(({ fn }) => fn.countAll().as("count")).where("kind", "=", kind.name);
  if (attention) query = query.where("attention", "=", attention);
  const { count } = await query.executeTakeFirstOrThrow();
  return Number(count);
}

/** Walks every stream of a kind, a page at a time. */
export function eachStream<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  attention?: string,
): AsyncGenerator<Stream<State>> {
  return rowsOfPages<Stream<State>>((last, limit) => listStreams(tx, kind, last?.id ?? "", limit, attention));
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

const selectEvent = compiledOnce((db, { kind, id, eventId }: { kind: string; id: string; eventId: string }) =>
  db.selectFrom("events").select(["position", "digest", "body"])
    .where("kind", "=", kind).where("stream_id", "=", id).where("event_id", "=", eventId)
);

/** The events that carry these idempotency keys, in journal order. */
export async function findEvents<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  id: string,
  eventIds: readonly string[],
): Promise<StoredEvent<Event>[]> {
  const [eventId] = eventIds;
  if (eventId !== undefined && eventIds.length === 1) {
    return (await selectEvent(tx, { kind: kind.name, id, eventId })).map(toEvent<Event>);
  }
  // Sorted here: with an ORDER BY the planner walks the whole stream by position instead of using the key index.
  const rows = await tx.db.selectFrom("events").select(["position", "digest", "body"])
    .where("kind", "=", kind.name).where("stream_id", "=", id).where("event_id", "in", eventIds).execute();
  return rows.map(toEvent<Event>).sort((a, b) => a.position - b.position);
}
