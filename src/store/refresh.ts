import { sleep } from "../platform/clock.ts";
import type { AnyDerivedTable } from "./derived.ts";
import { type AnyStreamKind, foldedColumns } from "./fold.ts";
import { pages } from "./pages.ts";
import { type Head, replayStream } from "./replay.ts";
import type { Store, Transaction } from "./store.ts";

/** Small, so that other writers wait little, and a process that is cut short loses little. */
const STREAMS_PER_COMMIT = 25;

/** The version of every fold in a store that has recorded none. */
const FIRST_VERSION = 1;

interface Refolded {
  head: Head;
  state: unknown;
}

function outdatedHeads(tx: Transaction, kind: AnyStreamKind, afterId: string, limit: number): Promise<Head[]> {
  return tx.db.selectFrom("streams").select(["id", "length", "digest"])
    .where("kind", "=", kind.name).where("id", ">", afterId).where("fold_version", "<", kind.version)
    .orderBy("id").limit(limit).execute();
}

async function refold(tx: Transaction, kind: AnyStreamKind, heads: Head[]): Promise<Refolded[]> {
  const refolded: Refolded[] = [];
  for (const head of heads) {
    const replay = await replayStream(tx, kind, head);
    // A damaged stream is left as it is: the store must still open, for `journal verify` to name it.
    if (!replay.damage) refolded.push({ head, state: replay.state });
  }
  return refolded;
}

/** Passes over a stream that has grown since it was replayed, because that append stored a later state. */
async function storeStates(
  tx: Transaction,
  kind: AnyStreamKind,
  refolded: Refolded[],
  tables: AnyDerivedTable[],
): Promise<void> {
  for (const { head, state } of refolded) {
    const stored = await tx.db.updateTable("streams").set(foldedColumns(kind, state))
      .where("kind", "=", kind.name).where("id", "=", head.id).where("length", "=", head.length)
      .returning("id").executeTakeFirst();
    if (!stored) continue;
    for (const table of tables) await table.put(tx, { id: head.id, state });
  }
}

async function recordVersion(tx: Transaction, { name, version }: AnyStreamKind): Promise<void> {
  await tx.db.insertInto("folds").values({ kind: name, version })
    .onConflict((conflict) => conflict.column("kind").doUpdateSet({ version })).execute();
}

async function refreshKind(store: Store, kind: AnyStreamKind, tables: AnyDerivedTable[]): Promise<void> {
  const readHeads = (last: Head | undefined, limit: number): Promise<Head[]> =>
    store.read((tx) => outdatedHeads(tx, kind, last?.id ?? "", limit));
  for await (const heads of pages(readHeads, STREAMS_PER_COMMIT)) {
    // Replayed in a transaction of its own, so that a long history holds no write lock.
    const refolded = await store.read((tx) => refold(tx, kind, heads));
    await store.write((tx) => storeStates(tx, kind, refolded, tables));
    // SQLite answers without leaving the event loop, so timers (a hook's deadline) would otherwise never fire.
    await sleep(0);
  }
  await store.write((tx) => recordVersion(tx, kind));
}

/**
 * Stores again the states, labels and derived rows that an earlier version of a fold left. Loading would derive a state
 * anyway, but a query by label reads no state, and would miss the stream.
 *
 * An earlier release rewrites nothing, but records its lower version, so that the later one looks again when it returns.
 */
export async function refreshFolds(
  store: Store,
  kinds: readonly AnyStreamKind[],
  tables: readonly AnyDerivedTable[] = [],
): Promise<void> {
  const recorded = await store.read((tx) => tx.db.selectFrom("folds").selectAll().execute());
  for (const kind of kinds) {
    const recordedVersion = recorded.find((row) => row.kind === kind.name)?.version ?? FIRST_VERSION;
    if (recordedVersion === kind.version) continue;
    await refreshKind(store, kind, tables.filter(({ source }) => source.name === kind.name));
  }
}
