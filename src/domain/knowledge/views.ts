import { isoTime } from "../../platform/clock.ts";
import type { JsonObject } from "../../platform/json.ts";
import { clip } from "../../platform/text.ts";
import type { StoredEvent } from "../../store/streams.ts";
import { type Author, isPerson, type NoteContent, type NoteEvent } from "./events.ts";
import type { Note } from "./notes.ts";

const PREVIEW_CHARS = 300;

/** A note as callers see it. The tools call it a discovery. */
export interface NoteView extends NoteContent {
  discovery_id: string;
  author: Author;
  written_by: "person" | "agent";
  created_at: string;
  updated_at: string;
  version: number;
  links: { response_to?: string; supersedes?: string; superseded_by?: string; responses: string[] };
  details_truncated?: boolean;
  /** In a search from within a project: the note is of another one. */
  other_project?: true;
}

export function noteView({ id, state }: Note): NoteView {
  const { response_to, supersedes, superseded_by, responses, created_at, updated_at, ...content } = state;
  return {
    discovery_id: id,
    ...content,
    written_by: isPerson(state.author) ? "person" : "agent",
    created_at: isoTime(created_at),
    updated_at: isoTime(updated_at),
    links: { response_to, supersedes, superseded_by, responses },
  };
}

export function notePreview(note: Note): NoteView {
  const { details = "" } = note.state;
  if (details.length <= PREVIEW_CHARS) return noteView(note);
  return { ...noteView(note), details: clip(details, PREVIEW_CHARS), details_truncated: true };
}

export function noteMention({ id, state }: Note): { discovery_id: string; summary: string } {
  return { discovery_id: id, summary: clip(state.summary, PREVIEW_CHARS) };
}

function fieldsOfEvent(event: NoteEvent): object {
  switch (event.kind) {
    case "stored":
      return event.content;
    case "updated":
      return event.changes;
    case "answered":
    case "superseded":
      return { other: event.other };
  }
}

/** One step of a note's history: what it first said, or a change since. */
export function noteEventView({ position, event }: StoredEvent<NoteEvent>): JsonObject & { position: number } {
  return { position, kind: event.kind, at: isoTime(event.at), by: event.by, ...fieldsOfEvent(event) };
}
