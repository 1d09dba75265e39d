import { sql } from "kysely";
import { filteredIds, type TextIndex } from "../text_index.ts";

/** Terms are cast, not parsed, so that no locale or dictionary has a say in what matches. */
export const postgresTextIndex: TextIndex = {
  async create(db) {
    await sql`create table notes (number bigint generated always as identity primary key, id text not null unique,
      discovery_type text not null, status text not null, updated_at double precision not null, terms tsvector)`
      .execute(db);
    // Without a pending list, which every search would have to read through.
    await sql`create index notes_by_term on notes using gin (terms) with (fastupdate = off)`.execute(db);
  },
  async put(db, number, terms) {
    const vector = terms.map((term, index) => `'${term}':${index + 1}`).join(" ");
    await sql`update notes set terms = ${vector}::tsvector where number = ${number}`.execute(db);
  },
  find(db, query) {
    const text = query.required.map((terms) => `(${terms.map((term) => `'${term}'`).join(" | ")})`).join(" & ");
    let notes = db.selectFrom("notes");
    if (text) notes = notes.where(sql<boolean>`terms @@ ${text}::tsquery`);
    if (query.ranked) notes = notes.orderBy(sql`ts_rank(terms, ${text.replaceAll("&", "|")}::tsquery, 1)`, "desc");
    return filteredIds(db, notes.orderBy("number", "desc"), query);
  },
  async count(db, terms, cap) {
    const { rows } = await sql<{ notes: number }>`select
      (select count(*) from (select from notes where terms @@ quote_literal(term)::tsquery limit ${cap}) as few) as notes
      from unnest(${terms}::text[]) with ordinality as asked (term, place) order by place`.execute(db);
    return rows.map(({ notes }) => notes);
  },
};
