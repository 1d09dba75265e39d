import { pagesOf, RECORD_KEYS, type RecordTable } from "../store/rows.ts";
import type { Transaction } from "../store/store.ts";
import { DERIVED_TABLES } from "./derived_tables.ts";
import { refill } from "./rebuild.ts";

export type Progress = (table: string, done: number, total: number) => void;

async function copyTable(from: Transaction, to: Transaction, table: RecordTable, progress: Progress): Promise<void> {
  const { total } = await from.db.selectFrom(table).select(({ fn }) => fn.countAll<number>().as("total"))
    .executeTakeFirstOrThrow();
  let done = 0;
  for await (const rows of pagesOf(from, table)) {
    await to.db.insertInto(table).values(rows).execute();
    done += rows.length;
    progress(table, done, total);
  }
}

/** Copies row for row all that cannot be derived, into an empty store of any engine. */
export async function copyRecordTables(
  from: Transaction,
  to: Transaction,
  progress: Progress = () => {},
): Promise<void> {
  // Opening the empty store recorded fold versions, which would not be true of the rows that arrive.
  await to.db.deleteFrom("folds").execute();
  for (const table of Object.keys(RECORD_KEYS) as RecordTable[]) await copyTable(from, to, table, progress);
}

/** Copies one moment of a record. Each engine has its own text index, so the derived tables are filled anew. */
export async function copyRecord(from: Transaction, to: Transaction, progress: Progress = () => {}): Promise<void> {
  await copyRecordTables(from, to, progress);
  for (const table of DERIVED_TABLES) await refill(table, from, to, (done, total) => progress(table.name, done, total));
}
