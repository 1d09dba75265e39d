import { indexNote, noteStreams } from "../domain/knowledge/notes.ts";
import { pagesOf, RECORD_KEYS, type RecordTable } from "../store/rows.ts";
import type { Transaction } from "../store/store.ts";
import { loadStreams } from "../store/streams.ts";

const PAGE_NOTES = 500;

export type Progress = (table: string, done: number, total: number) => void;

/** Returns a function to call with each page's length. */
async function counter(
  tx: Transaction,
  table: RecordTable | "notes",
  progress: Progress,
): Promise<(rows: number) => void> {
  const { total } = await tx.db.selectFrom(table).select((eb) => eb.fn.countAll<number>().as("total"))
    .executeTakeFirstOrThrow();
  let done = 0;
  return (rows) => progress(table, done += rows, total);
}

/** In their original order, which is what "newest first" goes by. */
async function indexNotes(from: Transaction, to: Transaction, progress: Progress): Promise<void> {
  const copied = await counter(from, "notes", progress);
  for (let after = 0;;) {
    const rows = await from.db.selectFrom("notes").select(["id", "number"]).where("number", ">", after).orderBy(
      "number",
    ).limit(PAGE_NOTES).execute();
    const last = rows.at(-1);
    if (!last) return;
    for (const note of await loadStreams(from, noteStreams, rows.map(({ id }) => id))) await indexNote(to, note);
    copied(rows.length);
    after = last.number;
  }
}

/** Copies one moment of a record into an empty store of any engine, row for row. */
export async function copyRecord(from: Transaction, to: Transaction, progress: Progress = () => {}): Promise<void> {
  for (const table of Object.keys(RECORD_KEYS) as RecordTable[]) {
    const copied = await counter(from, table, progress);
    for await (const rows of pagesOf(from, table)) {
      await to.db.insertInto(table).values(rows).execute();
      copied(rows.length);
    }
  }
  await indexNotes(from, to, progress);
}
