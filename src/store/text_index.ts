import type { Kysely, SelectQueryBuilder } from "kysely";
import type { Tables } from "./tables.ts";

/**
 * A note meets these if it meets any one: by holding a term, or by meeting everything in a nested list. Terms hold no
 * ASCII but letters and digits.
 */
export type Alternatives = (string | Alternatives[])[];

export interface NoteQuery {
  /** A note must meet each of these. */
  required: Alternatives[];
  discovery_type?: string;
  /** Without it, any status but archived. */
  status?: string;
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
  /** How many notes hold each term, counting no further than the cap. */
  count(db: Kysely<Tables>, terms: string[], cap: number): Promise<number[]>;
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

/** Applies what every engine does alike to a query that reads `notes`. */
export async function filteredIds(
  db: Kysely<Tables>,
  notes: SelectQueryBuilder<Tables, "notes", object>,
  { discovery_type, status, before, limit }: NoteQuery,
): Promise<string[]> {
  let query = notes.select("notes.id").limit(limit);
  query = status ? query.where("notes.status", "=", status) : query.where("notes.status", "!=", "archived");
  if (discovery_type) query = query.where("notes.discovery_type", "=", discovery_type);
  if (before) {
    query = query.where("notes.number", "<", db.selectFrom("notes").select("number").where("id", "=", before));
  }
  return (await query.execute()).map(({ id }) => id);
}
