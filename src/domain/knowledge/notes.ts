import { randomBytes } from "node:crypto";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream, type Stream, type StreamKind } from "../../store/streams.ts";
import { indexTerms, tagTerm } from "./terms.ts";

export const STATUSES = ["open", "resolved", "disputed", "superseded", "archived"] as const;
export const SEVERITIES = ["low", "medium", "high", "critical"] as const;

export interface Content {
  summary: string;
  details?: string;
  discovery_type: string;
  severity?: typeof SEVERITIES[number];
  tags: string[];
  status: typeof STATUSES[number];
}

export interface Links {
  response_to?: string;
  supersedes?: string;
}

export interface Author {
  uuid: string;
  name: string;
}

export type NoteEvent =
  & { at: number; by: Author }
  & (
    | { kind: "stored"; content: Content; links: Links }
    | { kind: "updated"; changes: Partial<Content> }
    | { kind: "answered" | "superseded"; other: string }
  );

export interface NoteState extends Content, Links {
  author: Author;
  created_at: number;
  updated_at: number;
  version: number;
  /** The latest few; the events hold them all. */
  responses: string[];
  superseded_by?: string;
}

export type Note = Stream<NoteState>;

const KEPT_RESPONSES = 20;
const RESOLVED_KEPT_SECONDS = 30 * 24 * 3600;

function evolve(state: NoteState | undefined, event: NoteEvent): NoteState {
  const { at, by } = event;
  if (event.kind === "stored") {
    return { ...event.content, ...event.links, author: by, created_at: at, updated_at: at, version: 1, responses: [] };
  }
  if (!state) throw new Error(`A ${event.kind} event precedes its note`);
  if (event.kind === "updated") return { ...state, ...event.changes, updated_at: at, version: state.version + 1 };
  if (event.kind === "answered") {
    return { ...state, responses: [...state.responses, event.other].slice(-KEPT_RESPONSES) };
  }
  return {
    ...state,
    status: state.status === "archived" ? "archived" : "superseded",
    superseded_by: event.other,
    updated_at: at,
  };
}

export const noteStreams: StreamKind<NoteState, NoteEvent> = { name: "note", version: 1, evolve };

export async function loadNote(tx: Transaction, id: string): Promise<Note> {
  const note = await loadStream(tx, noteStreams, id);
  if (!note) throw new Refusal("DISCOVERY_NOT_FOUND", `No note has the discovery_id "${id}"`);
  return note;
}

/** The index holds nothing that the note's stream does not, so it can be built again from the streams. */
export async function indexNote(tx: Transaction, { id, state }: Note): Promise<void> {
  const { summary, details = "", tags, discovery_type, status, updated_at } = state;
  const fields = { discovery_type, status, updated_at };
  const { number } = await tx.db.insertInto("notes").values({ id, ...fields })
    .onConflict((conflict) => conflict.column("id").doUpdateSet(fields)).returning("number").executeTakeFirstOrThrow();
  // The summary counts twice, so that a match there ranks above one in the details.
  const terms = indexTerms([summary, summary, ...tags, details].join("\n"));
  await tx.textIndex.put(tx.db, number, [...terms, ...tags.map(tagTerm)]);
}

async function append(tx: Transaction, to: Note | string, event: NoteEvent): Promise<Note> {
  const note = await appendEvents(tx, noteStreams, to, [event]);
  if (event.kind !== "answered") await indexNote(tx, note);
  return note;
}

export async function storeNote(
  tx: Transaction,
  by: Author,
  content: Content,
  links: Links = {},
  chosenId?: string,
): Promise<Note> {
  const at = await tx.now();
  // Led by the time, so that IDs sort by age and new rows land together.
  const id = chosenId ?? `note-${Math.floor(at * 1000).toString(36)}-${randomBytes(4).toString("hex")}`;
  for (const [kind, target] of [["answered", links.response_to], ["superseded", links.supersedes]] as const) {
    if (target !== undefined) await append(tx, await loadNote(tx, target), { kind, other: id, at, by });
  }
  return await append(tx, id, { kind: "stored", content, links, at, by });
}

export async function updateNote(tx: Transaction, by: Author, id: string, changes: Partial<Content>): Promise<Note> {
  return await append(tx, await loadNote(tx, id), { kind: "updated", changes, at: await tx.now(), by });
}

/** What `cleanup` archives: superseded notes, and those resolved long ago. */
export async function staleNoteIds(tx: Transaction, limit: number): Promise<string[]> {
  const before = await tx.now() - RESOLVED_KEPT_SECONDS;
  const rows = await tx.db.selectFrom("notes").select("id").where((eb) =>
    eb.or([eb("status", "=", "superseded"), eb.and([eb("status", "=", "resolved"), eb("updated_at", "<", before)])])
  ).orderBy("number").limit(limit).execute();
  const stale: string[] = [];
  for (const { id } of rows) {
    // Read again under its lock, in case it has just been reopened.
    if (["superseded", "resolved"].includes((await loadNote(tx, id)).state.status)) stale.push(id);
  }
  return stale;
}
