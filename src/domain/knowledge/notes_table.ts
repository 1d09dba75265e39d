import type { DerivedTable } from "../../store/derived.ts";
import { pages } from "../../store/pages.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream, listStreams } from "../../store/streams.ts";
import type { IndexEntry } from "../../store/text_index.ts";
import type { NoteState } from "./fold.ts";
import { indexNote, type Note, noteStreams, rowOfNote, termsOfNote } from "./notes.ts";

/** "Newest first" goes by the rows' numbers. Their order is kept if every note has one, and otherwise goes by time. */
async function fillingOrder(tx: Transaction): Promise<string[]> {
  const rows = await tx.textIndex.exists(tx.db)
    ? await tx.db.selectFrom("notes").select(["id", "number"]).execute()
    : [];
  const numbers = new Map(rows.map(({ id, number }) => [id, number]));
  const notes = await Array.fromAsync(
    eachStream(tx, noteStreams),
    ({ id, state }) => ({ id, number: numbers.get(id) ?? 0, created_at: state.created_at }),
  );
  const allNumbered = notes.every(({ id }) => numbers.has(id));
  notes.sort((a, b) => (allNumbered ? 0 : a.created_at - b.created_at) || a.number - b.number);
  return notes.map(({ id }) => id);
}

/** Compares each note with its row, adding to `problems`, and yields what the text index should hold for it. */
async function* expectedEntries(tx: Transaction, problems: string[]): AsyncGenerator<IndexEntry[]> {
  for await (const notes of pages<Note>((last, limit) => listStreams(tx, noteStreams, last?.id ?? "", limit))) {
    const rows = await tx.db.selectFrom("notes")
      .select(["id", "number", "discovery_type", "status", "updated_at", "project", "weight"])
      .where("id", "in", notes.map(({ id }) => id)).execute();
    const rowsById = new Map(rows.map((row) => [row.id, row]));
    const entries: IndexEntry[] = [];
    for (const { id, state } of notes) {
      const row = rowsById.get(id);
      if (!row) {
        problems.push(`note ${JSON.stringify(id)} is not listed`);
        continue;
      }
      const agrees = row.discovery_type === state.discovery_type && row.status === state.status &&
        row.updated_at === state.updated_at;
      if (!agrees) problems.push(`note ${JSON.stringify(id)} is listed with the wrong type, status or time`);
      const { project, weight } = rowOfNote(state);
      if (agrees && (row.project !== project || row.weight !== weight)) {
        problems.push(`note ${JSON.stringify(id)} is listed with the wrong project or weight`);
      }
      entries.push({ number: row.number, terms: termsOfNote(state) });
    }
    if (entries.length > 0) yield entries;
  }
}

async function* problems(tx: Transaction): AsyncGenerator<string> {
  if (!await tx.textIndex.exists(tx.db)) {
    yield "the table or its search index is missing";
    return;
  }
  const ofRows: string[] = [];
  const misindexed = await tx.textIndex.differing(tx.db, expectedEntries(tx, ofRows));
  yield* ofRows;
  const streamIds = tx.db.selectFrom("streams").select("id").where("kind", "=", noteStreams.name);
  const strays = await tx.db.selectFrom("notes").select("id").except(streamIds).execute();
  for (const { id } of strays) yield `note ${JSON.stringify(id)} is listed, but has no events`;
  for (const number of misindexed) {
    const row = await tx.db.selectFrom("notes").select("id").where("number", "=", number).executeTakeFirst();
    yield `the search index has the wrong words for ${
      row ? `note ${JSON.stringify(row.id)}` : "a note that is not listed"
    }`;
  }
}

/** The list of notes, with its search index. */
export const notesTable: DerivedTable<NoteState> = {
  name: "notes",
  source: noteStreams,
  clear: (tx) => tx.textIndex.clear(tx.db),
  async put(tx, note) {
    // A store that has lost its index must still open after an upgrade, for `journal rebuild` to make it again.
    if (await tx.textIndex.exists(tx.db)) await indexNote(tx, note);
  },
  fillingOrder,
  problems,
};
