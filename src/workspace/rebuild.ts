import { Refusal } from "../platform/refusal.ts";
import type { AnyDerivedTable } from "../store/derived.ts";
import { type AnyStreamKind, foldedColumns, hasSameLookups } from "../store/fold.ts";
import { checkChain, replayStream } from "../store/replay.ts";
import { eachRow } from "../store/rows.ts";
import type { Transaction } from "../store/store.ts";
import { loadStreams } from "../store/streams.ts";
import type { Tables } from "../store/tables.ts";
import { DERIVED_TABLES } from "./derived_tables.ts";
import { STREAM_KINDS } from "./stream_kinds.ts";

const STREAMS_PER_QUERY = 500;

async function rebuildState(tx: Transaction, kind: AnyStreamKind, row: Tables["streams"]): Promise<void> {
  const replay = await replayStream(tx, kind, row);
  if (replay.damage) {
    const name = `${kind.name} ${JSON.stringify(row.id)}`;
    const isFromLaterRelease = row.fold_version > kind.version && !await checkChain(tx, kind.name, row);
    if (isFromLaterRelease) throw new Refusal("STORE_TOO_NEW", `${name} holds an event that this release cannot read`);
    throw new Refusal("STORE_DAMAGED", `${name}, position ${replay.damage.position}: ${replay.damage.problem}`);
  }
  const columns = foldedColumns(kind, replay.state);
  const isCurrent = columns.state === row.state && hasSameLookups(row, columns) &&
    columns.fold_version === row.fold_version;
  if (isCurrent) return;
  // A stream that has grown meanwhile has a state that was folded from the wrong one, so the work is run again.
  const updated = await tx.db.updateTable("streams").set(columns)
    .where("kind", "=", row.kind).where("id", "=", row.id).where("length", "=", row.length)
    .returning("id").executeTakeFirst();
  if (!updated) throw new Refusal("STORE_BUSY", `Another writer appended to ${kind.name} ${JSON.stringify(row.id)}`);
}

/** Makes a table in `to` anew, from the states in `from`. They may be one transaction. */
export async function refill(
  table: AnyDerivedTable,
  from: Transaction,
  to: Transaction,
  progress: (done: number, total: number) => void = () => {},
): Promise<void> {
  const ids = await table.fillingOrder(from);
  await table.clear(to);
  // On PostgreSQL, a stream can be added until clearing the table has locked it.
  const known = new Set(ids);
  if (from === to) ids.push(...(await table.fillingOrder(from)).filter((id) => !known.has(id)));
  for (let start = 0; start < ids.length; start += STREAMS_PER_QUERY) {
    const page = ids.slice(start, start + STREAMS_PER_QUERY);
    for (const stream of await loadStreams(from, table.source, page)) await table.put(to, stream);
    progress(start + page.length, ids.length);
  }
}

/**
 * Derives every state, label and derived table again from the events, in a write. The search index is made anew, so it
 * keeps no old term. Refuses if any events are damaged, since nothing true can be derived from those.
 */
export async function rebuildDerived(tx: Transaction): Promise<void> {
  for await (const row of eachRow(tx, "streams")) {
    const kind = STREAM_KINDS.find(({ name }) => name === row.kind);
    if (!kind) throw new Refusal("STORE_DAMAGED", `The kind of stream ${JSON.stringify(row.kind)} is unknown`);
    await rebuildState(tx, kind, row);
  }
  for (const table of DERIVED_TABLES) await refill(table, tx, tx);
}
