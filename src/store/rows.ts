import { sql } from "kysely";
import type { Transaction } from "./store.ts";
import type { Tables } from "./tables.ts";

const PAGE_ROWS = 500;

/** The tables that hold the record, parents first, each with its primary key. */
export const RECORD_KEYS = {
  streams: ["kind", "id"],
  events: ["kind", "stream_id", "position"],
  sessions: ["id"],
  aliases: ["key"],
} as const;

export type RecordTable = keyof typeof RECORD_KEYS;

/** A table as it is stored, in key order, a page at a time. */
export async function* pagesOf<Table extends RecordTable>(
  tx: Transaction,
  table: Table,
): AsyncGenerator<Tables[Table][]> {
  const columns = RECORD_KEYS[table];
  const key = sql.join(columns.map((column) => sql.ref(column)));
  let last: Record<string, unknown> | undefined;
  while (true) {
    const after = last ? sql`where (${key}) > (${sql.join(columns.map((column) => last?.[column]))})` : sql``;
    const { rows } = await sql<Tables[Table]>`select * from ${
      sql.table(table)
    } ${after} order by ${key} limit ${PAGE_ROWS}`.execute(tx.db);
    if (rows.length > 0) yield rows;
    if (rows.length < PAGE_ROWS) return;
    last = rows.at(-1);
  }
}

export async function* eachRow<Table extends RecordTable>(
  tx: Transaction,
  table: Table,
): AsyncGenerator<Tables[Table]> {
  for await (const rows of pagesOf(tx, table)) yield* rows;
}

/** One stream's events as they are stored, whatever positions they claim. */
export async function* eventRowsOf(tx: Transaction, kind: string, id: string): AsyncGenerator<Tables["events"]> {
  const all = tx.db.selectFrom("events").selectAll().where("kind", "=", kind).where("stream_id", "=", id)
    .orderBy("position").limit(PAGE_ROWS);
  for (let query = all;;) {
    const rows = await query.execute();
    yield* rows;
    if (rows.length < PAGE_ROWS) return;
    query = all.where("position", ">", (rows.at(-1) as Tables["events"]).position);
  }
}
