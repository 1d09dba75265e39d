import { unknownEvent } from "../../store/fold.ts";
import type { Author, NoteContent, NoteEvent, NoteLinks } from "./events.ts";

const KEPT_RESPONSES = 20;

export interface NoteState extends NoteContent, NoteLinks {
  author: Author;
  created_at: number;
  updated_at: number;
  /** 1, and one more for each update. */
  version: number;
  /** The IDs of the latest notes that answer this one. The events hold them all. */
  responses: string[];
  superseded_by?: string;
}

/** A change to what this gives needs a new `version` in notes.ts. */
export function evolve(state: NoteState | undefined, event: NoteEvent): NoteState {
  const { at, by } = event;
  if (event.kind === "stored") {
    return { ...event.content, ...event.links, author: by, created_at: at, updated_at: at, version: 1, responses: [] };
  }
  if (!state) throw new Error(`A ${event.kind} event precedes its note`);
  switch (event.kind) {
    case "updated":
      return { ...state, ...event.changes, updated_at: at, version: state.version + 1 };
    case "answered":
      return { ...state, responses: [...state.responses, event.other].slice(-KEPT_RESPONSES) };
    case "superseded": {
      // An archived note stays so, or it would show in searches again.
      const status = state.status === "archived" ? "archived" : "superseded";
      return { ...state, status, superseded_by: event.other, updated_at: at };
    }
    default:
      throw unknownEvent(event);
  }
}
