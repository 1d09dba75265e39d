import { jsonBytes } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { readEvents } from "../../store/streams.ts";
import { cursorNumber, fitting, MAX_RESULT_BYTES, page, PAGE_QUERY_ROWS } from "../../tools/paging.ts";
import { belongsTo, loadNote, noteStreams } from "./notes.ts";
import { type Filters, listNotes, searchNotes } from "./search.ts";
import { noteEventView, notePreview, type NoteView, noteView } from "./views.ts";

export const MAX_PAGE_NOTES = PAGE_QUERY_ROWS - 1;
const DEFAULT_SEARCH_NOTES = 10;
const SPARE_BYTES = 1000;

interface Previews {
  discoveries: NoteView[];
  count: number;
}

export async function searchResults(
  tx: Transaction,
  text: string,
  filters: Filters,
  limit = DEFAULT_SEARCH_NOTES,
  own?: string[],
): Promise<Previews & { matched: string; truncated: boolean }> {
  const { notes, matched } = await searchNotes(tx, text, filters, limit, own);
  const discoveries = fitting(notes.map((note): NoteView => {
    const isForeign = own !== undefined && note.state.project !== undefined && !belongsTo(note, own);
    return isForeign ? { ...notePreview(note), other_project: true } : notePreview(note);
  }));
  return { discoveries, count: discoveries.length, matched, truncated: discoveries.length < notes.length };
}

export async function pageOfNotes(
  tx: Transaction,
  filters: Filters,
  cursor: string | undefined,
  limit = MAX_PAGE_NOTES,
): Promise<Previews & { next_cursor?: string }> {
  // One more than the limit shows whether another page follows.
  const notes = await listNotes(tx, filters, limit + 1, cursor);
  const discoveries = fitting(notes.slice(0, limit).map(notePreview));
  const next_cursor = discoveries.length < notes.length ? discoveries.at(-1)?.discovery_id : undefined;
  return { discoveries, count: discoveries.length, next_cursor };
}

/** The note, and its history as far as that fits beside it. A cursor goes on with the history alone. */
export async function noteDetails(
  tx: Transaction,
  discovery_id: string,
  cursor: string | undefined,
): Promise<{ discovery_id: string; discovery?: NoteView; versions: object[]; next_cursor?: string }> {
  const fromPosition = cursorNumber(cursor);
  const discovery = noteView(await loadNote(tx, discovery_id));
  const events = await readEvents(tx, noteStreams, discovery_id, fromPosition, PAGE_QUERY_ROWS);
  const { items: versions, next_cursor } = page(events.map(noteEventView), ({ position }) => String(position + 1));
  if (cursor !== undefined) return { discovery_id, versions, next_cursor };
  const bothFit = jsonBytes([discovery, versions]) < MAX_RESULT_BYTES - SPARE_BYTES;
  if (bothFit) return { discovery_id, discovery, versions, next_cursor };
  return { discovery_id, discovery, versions: [], next_cursor: "0" };
}
