import { basename } from "node:path";
import { type Author, isPerson } from "../../../domain/knowledge/events.ts";
import type { NoteView } from "../../../domain/knowledge/views.ts";
import { clip } from "../../../platform/text.ts";
import { columns } from "../../output.ts";

const SUMMARY_CHARS = 80;

/** An agent chooses its own name, so that is in quotes. */
export function authorInWords(author: Author): string {
  return isPerson(author) ? "a person" : `agent ${JSON.stringify(author.name)}`;
}

export function tableOfNotes(notes: NoteView[]): string {
  const rows = notes.map(({ discovery_id, status, severity = "", written_by, project = "", summary }) => [
    discovery_id,
    status,
    severity,
    written_by,
    basename(project),
    clip(summary, SUMMARY_CHARS),
  ]);
  return columns([["ID", "STATUS", "SEVERITY", "BY", "PROJECT", "SUMMARY"], ...rows]);
}
