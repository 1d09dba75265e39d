import { sql } from "kysely";
import { pages, rowsOfPages } from "./pages.ts";
import type { Transaction } from "./store.ts";
import type { Tables } from "./tables.ts";

/** The tables that hold the record, parents first, each with its primary key. */
export const RECORD_KEYS = {
  streams: ["kind", "id"],
  events: ["kind", "stream_id", "position"],
  folds: ["kind"],
  sessions: ["id"],
  aliases: ["key"],
  word_keys: ["id"],
  projects: ["name"],
} as const;

export type RecordTable = keyof typeof RECORD_KEYS;

/** A table as it is stored, in key order, a page at a time. */
export function pagesOf<Table extends RecordTable>(tx: Transaction, table: Table): AsyncGenerator<Tables[Table][]> {
  const columns = RECORD_KEYS[table];
  const key = sql.join(columns.map((column) => sql.ref(column)));
  const keyOf = (row: Record<string, unknown>) => sql.join(columns.map((column) => row[column]));
  return pages<Tables[Table]>(async (last, limit) => {
    const afterLast = last ? sql`where (${key}) > (${keyOf(last)})` : sql``;
    const query = sql<Tables[Table]>`select * from ${sql.table(table)} ${afterLast} order by ${key} limit ${limit}`;
    return (await query.execute(tx.db)).rows;
  });
}

export async function* eachRow<Table extends RecordTable>(
  tx: Transaction,
  table: Table,
): AsyncGenerator<Tables[Table]> {
  for await (const rows of pagesOf(tx, table)) yield* rows;
}

/** One stream's events as they are stored, whatever positions they claim. */
export function eventRowsOf(tx: Transaction, kind: string, id: string): AsyncGenerator<Tables["events"]> {
  const events = tx.db.selectFrom("events").selectAll().where("kind", "=", kind).where("stream_id", "=", id);
  return rowsOfPages<Tables["events"]>((last, limit) => {
    const remaining = last ? events.where("position", ">", last.position) : events;
    return remaining.orderBy("position").limit(limit).execute();
  });
}
