// Finds streams by the keys that their folds give, so that no call reads the states of the others.
import { nameColumn, type StreamKind } from "./fold.ts";
import { rowsOfPages } from "./pages.ts";
import type { Transaction } from "./store.ts";
import { loadStreams, type Stream } from "./streams.ts";

const STREAMS_PER_QUERY = 500;

/** About what one page of a result holds. */
const KEYS_PER_QUERY = 200;

/** Few, because whoever walks the latest streams usually stops at the first. */
const LATEST_PER_QUERY = 8;

function streamsOf(tx: Transaction, kind: { name: string }, attention?: string) {
  const streams = tx.db.selectFrom("streams").where("kind", "=", kind.name);
  return attention ? streams.where("attention", "=", attention) : streams;
}

/** In ID order. With `attention`, only the streams that carry that label. */
export async function findStreamIds(
  tx: Transaction,
  kind: { name: string },
  key: { name: string } | { owner: string },
  attention?: string,
): Promise<string[]> {
  const ids = streamsOf(tx, kind, attention).select("id");
  const found = "name" in key ? ids.where("name", "=", nameColumn(key.name)) : ids.where("owner", "=", key.owner);
  // Sorted here: with an ORDER BY the planner walks every stream by its ID instead of using the key's index.
  return (await found.execute()).map(({ id }) => id).sort();
}

/** For reading only: it takes no lock. In ID order. */
export async function* eachStreamOwnedBy<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  owner: string,
  attention?: string,
): AsyncGenerator<Stream<State>> {
  const ids = await findStreamIds(tx, kind, { owner }, attention);
  for (let start = 0; start < ids.length; start += STREAMS_PER_QUERY) {
    yield* await loadStreams(tx, kind, ids.slice(start, start + STREAMS_PER_QUERY));
  }
}

/** The most recently seen first, back to `since`. It takes no lock. */
export async function* eachStreamSeenSince<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  since: number,
): AsyncGenerator<Stream<State>> {
  const latest = streamsOf(tx, kind).select("id").where("seen_at", ">=", since).orderBy("seen_at", "desc").orderBy(
    "id",
  );
  // Each page is twice the last, so that the offsets of a long walk add up to little.
  for (let offset = 0, limit = LATEST_PER_QUERY;; offset += limit, limit = Math.min(2 * limit, STREAMS_PER_QUERY)) {
    const rows = await latest.limit(limit).offset(offset).execute();
    yield* await loadStreams(tx, kind, rows.map(({ id }) => id));
    if (rows.length < limit) return;
  }
}

/** The keys of the streams with this label that were last seen no later than `until`, in ID order. No state is read. */
export async function* eachKeySeenUntil(
  tx: Transaction,
  kind: { name: string },
  attention: string,
  until: number,
): AsyncGenerator<{ id: string; name: string; seen_at: number }> {
  // The sum keeps the planner to the index of labels, which is in ID order already.
  const silent = streamsOf(tx, kind, attention).select(["id", "name", "seen_at"])
    .where((eb) => eb(eb("seen_at", "+", 0), "<=", until)).orderBy("id");
  const rows = rowsOfPages<{ id: string; name: string | null; seen_at: number | null }>(
    (last, limit) => silent.where("id", ">", last?.id ?? "").limit(limit).execute(),
    KEYS_PER_QUERY,
  );
  for await (const { id, name, seen_at } of rows) {
    if (name !== null && seen_at !== null) yield { id, name: JSON.parse(name) as string, seen_at };
  }
}
