export const STATUSES = ["open", "resolved", "disputed", "superseded", "archived"] as const;
export const SEVERITIES = ["low", "medium", "high", "critical"] as const;

export interface NoteContent {
  summary: string;
  details?: string;
  discovery_type: string;
  severity?: typeof SEVERITIES[number];
  tags: string[];
  status: typeof STATUSES[number];
}

export interface NoteLinks {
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
    | { kind: "stored"; content: NoteContent; links: NoteLinks }
    | { kind: "updated"; changes: Partial<NoteContent> }
    // `other` is the ID of the newer note.
    | { kind: "answered"; other: string }
    | { kind: "superseded"; other: string }
  );
