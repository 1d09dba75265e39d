import { indexNote, noteStreams } from "../domain/knowledge/notes.ts";
import { pages } from "../store/pages.ts";
import { pagesOf, RECORD_KEYS, type RecordTable } from "../store/rows.ts";
import type { Transaction } from "../store/store.ts";
import { loadStreams } from "../store/streams.ts";

export type Progress = (table: string, done: number, total: number) => void;

/** Returns a function to call with the length of each page that has been copied. */
async function trackProgress(
  from: Transaction,
  table: RecordTable | "notes",
  progress: Progress,
): Promise<(rows: number) => void> {
  const { total } = await from.db.selectFrom(table).select(({ fn }) => fn.countAll<number>().as("total"))
    .executeTakeFirstOrThrow();
  let done = 0;
  return (rows) => {
    done += rows;
    progress(table, done, total);
  };
}

/** Each engine has its own text index, so notes are indexed anew. Their order is kept: "newest first" goes by it. */
async function indexNotes(from: Transaction, to: Transaction, progress: Progress): Promise<void> {
  const reportCopied = await trackProgress(from, "notes", progress);
  const notePages = pages<{ id: string; number: number }>((last, limit) =>
    from.db.selectFrom("notes").select(["id", "number"]).where("number", ">", last?.number ?? 0)
      .orderBy("number").limit(limit).execute()
  );
  for await (const rows of notePages) {
    for (const note of await loadStreams(from, noteStreams, rows.map(({ id }) => id))) await indexNote(to, note);
    reportCopied(rows.length);
  }
}

/** Copies one moment of a record into an empty store of any engine, row for row. */
export async function copyRecord(from: Transaction, to: Transaction, progress: Progress = () => {}): Promise<void> {
  // Opening the empty store recorded fold versions, which would not be true of the rows that arrive.
  await to.db.deleteFrom("folds").execute();
  for (const table of Object.keys(RECORD_KEYS) as RecordTable[]) {
    const reportCopied = await trackProgress(from, table, progress);
    for await (const rows of pagesOf(from, table)) {
      await to.db.insertInto(table).values(rows).execute();
      reportCopied(rows.length);
    }
  }
  await indexNotes(from, to, progress);
}
