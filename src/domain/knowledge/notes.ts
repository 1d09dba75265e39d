import { randomBytes } from "node:crypto";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream, type Stream, type StreamKind } from "../../store/streams.ts";
import type { Tables } from "../../store/tables.ts";
import type { Author, NoteContent, NoteEvent, NoteLinks } from "./events.ts";
import { evolve, type NoteState } from "./fold.ts";
import { indexTerms, projectTerm, tagTerm } from "./terms.ts";

export type Note = Stream<NoteState>;

/** The version also rises when a note gives other terms, because that has the stored notes indexed again. */
export const noteStreams: StreamKind<NoteState, NoteEvent> = { name: "note", version: 3, evolve };

export async function loadNote(tx: Transaction, id: string): Promise<Note> {
  const note = await loadStream(tx, noteStreams, id);
  if (!note) throw new Refusal("DISCOVERY_NOT_FOUND", `No note has the discovery_id "${id}"`);
  return note;
}

export function termsOfNote({ summary, details = "", tags, project }: NoteState): string[] {
  // The summary counts twice, so that a match there ranks above one in the details.
  const words = indexTerms([summary, summary, ...tags, details].join("\n"));
  return [...words, ...tags.map(tagTerm), ...project === undefined ? [] : [projectTerm(project)]];
}

/** A note that states no severity may matter more than one that says that it matters little. */
const WEIGHTS = { low: 0, unstated: 1, medium: 2, high: 3, critical: 4 };

export function rowOfNote(state: NoteState): Omit<Tables["notes"], "id" | "number"> {
  const { discovery_type, status, updated_at, project = "", severity = "unstated" } = state;
  return { discovery_type, status, updated_at, project, weight: status === "open" ? WEIGHTS[severity] : null };
}

/** `projects` are the names of one project. */
export function belongsTo({ state: { project } }: Note, projects: string[] | undefined): boolean {
  return project !== undefined && projects !== undefined && projects.includes(project);
}

/** The index holds nothing that the note's stream does not, so it can be built again from the streams. */
export async function indexNote(tx: Transaction, { id, state }: Pick<Note, "id" | "state">): Promise<void> {
  const fields = rowOfNote(state);
  const { number } = await tx.db.insertInto("notes").values({ id, ...fields })
    .onConflict((conflict) => conflict.column("id").doUpdateSet(fields)).returning("number").executeTakeFirstOrThrow();
  await tx.textIndex.put(tx.db, number, termsOfNote(state));
}

async function appendNoteEvent(tx: Transaction, to: Note | string, event: NoteEvent): Promise<Note> {
  const note = await appendEvents(tx, noteStreams, to, [event]);
  // An answer changes nothing that the index holds.
  if (event.kind !== "answered") await indexNote(tx, note);
  return note;
}

export async function storeNote(
  tx: Transaction,
  by: Author,
  content: NoteContent,
  links: NoteLinks = {},
  chosenId?: string,
): Promise<Note> {
  const at = await tx.now();
  // An ID starts with the time, so that IDs sort by age and new rows land together.
  const id = chosenId ?? `note-${Math.floor(at * 1000).toString(36)}-${randomBytes(4).toString("hex")}`;
  if (links.response_to !== undefined) {
    await appendNoteEvent(tx, await loadNote(tx, links.response_to), { kind: "answered", other: id, at, by });
  }
  if (links.supersedes !== undefined) {
    await appendNoteEvent(tx, await loadNote(tx, links.supersedes), { kind: "superseded", other: id, at, by });
  }
  return await appendNoteEvent(tx, id, { kind: "stored", content, links, at, by });
}

export async function updateNote(
  tx: Transaction,
  by: Author,
  id: string,
  changes: Partial<NoteContent>,
): Promise<Note> {
  return await appendNoteEvent(tx, await loadNote(tx, id), { kind: "updated", changes, at: await tx.now(), by });
}
