import { type Kysely, type SelectQueryBuilder, sql } from "kysely";
import type { Tables } from "./tables.ts";

/**
 * A note meets these if it meets any one: by holding a term, or by meeting everything in a nested list. Terms hold no
 * ASCII but letters and digits.
 */
export type Alternatives = (string | Alternatives[])[];

/** What it adds to a note's score to hold any of these terms. */
export interface WeightedTerms {
  terms: string[];
  /** A whole number, so that both engines sum alike. */
  weight: number;
}

export interface NoteQuery {
  /** A note must meet each of these. */
  required: Alternatives[];
  discovery_type?: string;
  /** Without it, any status but archived. */
  status?: string;
  /** Only notes of these projects, and those of none. */
  projects?: string[];
  /** The notes of these projects come first. Every match is then read, so it suits only a query that ranks them. */
  projectsFirst?: string[];
  /** Only notes older than the one with this ID. */
  before?: string;
  /** Best first, instead of newest first. */
  ranked?: boolean;
  /** Instead of newest first. SQLite reads its index faster in this direction. */
  oldestFirst?: boolean;
  limit: number;
}

/** What the index holds for one note. */
export interface IndexEntry {
  number: number;
  terms: string[];
}

/** Full-text search over notes, which each engine does in its own way. */
export interface TextIndex {
  /** Creates the `notes` table and its index. */
  create(db: Kysely<Tables>): Promise<void>;
  /** Sets how the index keeps itself quick to read. The setting is stored. */
  tune(db: Kysely<Tables>): Promise<void>;
  exists(db: Kysely<Tables>): Promise<boolean>;
  /** Leaves the table and its index in place, with no row and no trace of a term. */
  clear(db: Kysely<Tables>): Promise<void>;
  /** Given all that the index should hold, a page at a time, the numbers for which it holds something else. */
  differing(db: Kysely<Tables>, expected: AsyncIterable<IndexEntry[]>): Promise<number[]>;
  put(db: Kysely<Tables>, number: number, terms: string[]): Promise<void>;
  /** The IDs of the notes that match. */
  find(db: Kysely<Tables>, query: NoteQuery): Promise<string[]>;
  /** The IDs of the matches that hold some of these terms, by the sum of their weights, and then the newest first. */
  findHeaviest(db: Kysely<Tables>, weighted: WeightedTerms[], query: NoteQuery): Promise<string[]>;
  /** For each list of terms, how many notes hold any of them, counting no further than the cap. */
  count(db: Kysely<Tables>, lists: string[][], cap: number): Promise<number[]>;
}

/** How an engine writes a query. */
interface QuerySyntax {
  quote: string;
  and: string;
  or: string;
}

export function matchExpression(required: Alternatives[], syntax: QuerySyntax): string {
  const written = (one: Alternatives[number]): string =>
    typeof one === "string" ? syntax.quote + one + syntax.quote : `(${matchExpression(one, syntax)})`;
  return required.map((alternatives) => `(${alternatives.map(written).join(syntax.or)})`).join(syntax.and);
}

export function ageOrder({ oldestFirst }: NoteQuery): "asc" | "desc" {
  return oldestFirst ? "asc" : "desc";
}

export type Notes = SelectQueryBuilder<Tables, "notes", object>;

/** Call it before any other ordering. */
export function withProjectsFirst(notes: Notes, { projectsFirst }: NoteQuery): Notes {
  return projectsFirst ? notes.orderBy(sql`notes.project in (${sql.join(projectsFirst)})`, "desc") : notes;
}

/** Applies what every engine does alike to a query that reads `notes`. */
export async function filteredIds(
  db: Kysely<Tables>,
  notes: Notes,
  { discovery_type, status, projects, before, limit }: NoteQuery,
): Promise<string[]> {
  let query = notes.select("notes.id").limit(limit);
  query = status ? query.where("notes.status", "=", status) : query.where("notes.status", "!=", "archived");
  if (discovery_type) query = query.where("notes.discovery_type", "=", discovery_type);
  if (projects) query = query.where("notes.project", "in", [...projects, ""]);
  if (before) {
    query = query.where("notes.number", "<", db.selectFrom("notes").select("number").where("id", "=", before));
  }
  return (await query.execute()).map(({ id }) => id);
}
