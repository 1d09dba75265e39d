import { isoTime } from "../../platform/clock.ts";
import { clip } from "../../platform/text.ts";
import type { StoredEvent } from "../../store/streams.ts";
import type { Author, Content, Note, NoteEvent } from "./notes.ts";

const PREVIEW_CHARS = 300;

export interface Discovery extends Content {
  discovery_id: string;
  author: Author;
  created_at: string;
  updated_at: string;
  version: number;
  links: { response_to?: string; supersedes?: string; superseded_by?: string; responses: string[] };
  details_truncated?: boolean;
}

export function discoveryOf({ id, state }: Note): Discovery {
  const { response_to, supersedes, superseded_by, responses, created_at, updated_at, ...content } = state;
  return {
    discovery_id: id,
    ...content,
    created_at: isoTime(created_at),
    updated_at: isoTime(updated_at),
    links: { response_to, supersedes, superseded_by, responses },
  };
}

export function previewOf(note: Note): Discovery {
  const { details = "" } = note.state;
  if (details.length <= PREVIEW_CHARS) return discoveryOf(note);
  return { ...discoveryOf(note), details: clip(details, PREVIEW_CHARS), details_truncated: true };
}

export function mentionOf({ id, state }: Note): { discovery_id: string; summary: string } {
  return { discovery_id: id, summary: clip(state.summary, PREVIEW_CHARS) };
}

/** One step of a note's history: what it first said, and each change since. */
export function revisionOf(
  { position, event }: StoredEvent<NoteEvent>,
): { position: number } & Record<string, unknown> {
  const what = event.kind === "stored"
    ? event.content
    : event.kind === "updated"
    ? event.changes
    : { other: event.other };
  return { position, kind: event.kind, at: isoTime(event.at), by: event.by, ...what };
}
