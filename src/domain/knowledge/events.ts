export const STATUSES = ["open", "resolved", "disputed", "superseded", "archived"] as const;
export const SEVERITIES = ["low", "medium", "high", "critical"] as const;

export interface NoteContent {
  summary: string;
  details?: string;
  discovery_type: string;
  severity?: typeof SEVERITIES[number];
  tags: string[];
  status: typeof STATUSES[number];
  /** The root of the repository that it was written in. */
  project?: string;
}

export interface NoteLinks {
  response_to?: string;
  supersedes?: string;
}

export interface Author {
  uuid: string;
  name: string;
}

/** No agent has this ID, whatever it calls itself. */
export const PERSON_AUTHOR: Author = { uuid: "person", name: "a person" };

export function isPerson({ uuid }: Author): boolean {
  return uuid === PERSON_AUTHOR.uuid;
}

export type NoteEvent =
  & { at: number; by: Author }
  & (
    | { kind: "stored"; content: NoteContent; links: NoteLinks }
    | { kind: "updated"; changes: Partial<NoteContent> }
    // `other` is the ID of the newer note.
    | { kind: "answered"; other: string }
    | { kind: "superseded"; other: string }
  );
