import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { type Author, isPerson, type NoteContent, type NoteLinks } from "./events.ts";
import { loadNote, storeNote, updateNote } from "./notes.ts";
import { similarNotes } from "./search.ts";
import { noteMention, notePreview, type NoteView, noteView } from "./views.ts";

interface Written {
  discovery_id: string;
  discovery: NoteView;
}

/** Stores a note, and names the earlier ones that it may repeat. */
export async function shareNote(
  tx: Transaction,
  by: Author,
  content: Partial<NoteContent> & Pick<NoteContent, "summary">,
  links: NoteLinks = {},
): Promise<Written & { similar: object[] }> {
  // Looked for first, so that the new note does not find itself.
  const similar = await similarNotes(tx, content.summary);
  const note = await storeNote(tx, by, { discovery_type: "note", tags: [], status: "open", ...content }, links);
  return { discovery_id: note.id, discovery: notePreview(note), similar: similar.map(noteMention) };
}

/** A note keeps its author, so an agent that reworded a person's note would speak as that person. */
export async function reviseNote(
  tx: Transaction,
  by: Author,
  id: string,
  changes: Partial<NoteContent>,
): Promise<Written> {
  const isRewording = Object.keys(changes).some((field) => field !== "status");
  if (isRewording && !isPerson(by) && isPerson((await loadNote(tx, id)).state.author)) {
    throw new Refusal("INVALID_ARGUMENTS", "A person wrote this note, so an agent may change only its status", {
      next_action: "Store a note of your own, with response_to or supersedes. Nothing was changed.",
    });
  }
  return { discovery_id: id, discovery: noteView(await updateNote(tx, by, id, changes)) };
}
