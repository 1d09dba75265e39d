import { indexNote, noteStreams } from "../../governance/knowledge/notes.ts";
import { pagesOf, RECORD_KEYS, type RecordTable } from "../../store/rows.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";

const PAGE_NOTES = 500;

/** In their original order, which is what "newest first" goes by. */
async function indexNotes(from: Transaction, to: Transaction): Promise<void> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows: { id: string; number: number }[] = await from.db.selectFrom("notes").select(["id", "number"])
      .where("number", ">", after).orderBy("number").limit(PAGE_NOTES).execute();
    for (const note of await loadStreams(from, noteStreams, rows.map(({ id }) => id))) await indexNote(to, note);
    after = rows.at(-1)?.number;
  }
}

/** Copies one moment of a record into an empty store of any engine, row for row. */
export async function copyRecord(from: Transaction, to: Transaction): Promise<void> {
  for (const table of Object.keys(RECORD_KEYS) as RecordTable[]) {
    for await (const rows of pagesOf(from, table)) await to.db.insertInto(table).values(rows).execute();
  }
  await indexNotes(from, to);
}
