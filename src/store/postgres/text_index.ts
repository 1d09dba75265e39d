import { sql } from "kysely";
import { addNoteColumns } from "../note_columns.ts";
import {
  ageOrder,
  type Alternatives,
  filteredIds,
  matchExpression,
  type TextIndex,
  withProjectsFirst,
} from "../text_index.ts";

const TSQUERY_SYNTAX = { quote: "'", and: " & ", or: " | " };

function vectorOf(terms: string[]): string {
  return terms.map((term, index) => `'${term}':${index + 1}`).join(" ");
}

/** Terms are cast, not parsed, so that no locale or dictionary has a say in what matches. */
export const postgresTextIndex: TextIndex = {
  async create(db) {
    await sql`create table notes (number bigint generated always as identity primary key, id text not null unique,
      discovery_type text not null, status text not null, updated_at double precision not null, terms tsvector)`
      .execute(db);
    // Without a pending list, which every search would have to read through.
    await sql`create index notes_by_term on notes using gin (terms) with (fastupdate = off)`.execute(db);
  },
  tune: () => Promise.resolve(),
  async exists(db) {
    const { rows } = await sql`select where to_regclass('notes') is not null`.execute(db);
    return rows.length > 0;
  },
  async clear(db) {
    // Unlike deleting, truncating gives the table and its index new files.
    if (await postgresTextIndex.exists(db)) {
      await sql`truncate notes restart identity`.execute(db);
    } else {
      await postgresTextIndex.create(db);
      await addNoteColumns(db);
    }
  },
  async differing(db, expected) {
    const numbers: number[] = [];
    for await (const entries of expected) {
      const { rows } = await sql<{ number: number }>`select number from notes join unnest(
        ${entries.map(({ number }) => number)}::bigint[], ${entries.map(({ terms }) => vectorOf(terms))}::text[]
        ) as expected (number, vector) using (number) where terms is distinct from vector::tsvector`.execute(db);
      numbers.push(...rows.map(({ number }) => number));
    }
    return numbers;
  },
  async put(db, number, terms) {
    await sql`update notes set terms = ${vectorOf(terms)}::tsvector where number = ${number}`.execute(db);
  },
  find(db, query) {
    const text = matchExpression(query.required, TSQUERY_SYNTAX);
    let notes = withProjectsFirst(db.selectFrom("notes"), query);
    if (text) notes = notes.where(sql<boolean>`terms @@ ${text}::tsquery`);
    if (query.ranked) notes = notes.orderBy(sql`ts_rank(terms, ${text.replaceAll("&", "|")}::tsquery, 1)`, "desc");
    return filteredIds(db, notes.orderBy("number", ageOrder(query)), query);
  },
  findHeaviest(db, weighted, query) {
    const holds = (...required: Alternatives[]) =>
      sql<boolean>`terms @@ ${matchExpression(required, TSQUERY_SYNTAX)}::tsquery`;
    const scores = weighted.map(({ terms, weight }) => sql`(${holds(terms)})::integer * ${weight}::integer`);
    const matches = db.selectFrom("notes").where(holds(weighted.flatMap(({ terms }) => terms), ...query.required));
    const ordered = withProjectsFirst(matches, query).orderBy(sql.join(scores, sql` + `), "desc");
    return filteredIds(db, ordered.orderBy("number", "desc"), query);
  },
  async count(db, lists, cap) {
    const expressions = lists.map((terms) => matchExpression([terms], TSQUERY_SYNTAX));
    const { rows } = await sql<{ notes: number }>`select
      (select count(*) from (select from notes where terms @@ expression::tsquery limit ${cap}) as few) as notes
      from unnest(${expressions}::text[]) with ordinality as asked (expression, place) order by place`.execute(db);
    return rows.map(({ notes }) => notes);
  },
};
