import { sql } from "kysely";
import { addNoteColumns } from "../note_columns.ts";
import {
  ageOrder,
  filteredIds,
  matchExpression,
  type Notes,
  type TextIndex,
  withProjectsFirst,
} from "../text_index.ts";
import { differing } from "./text_index_check.ts";

const FTS5_SYNTAX = { quote: '"', and: " AND ", or: " OR " };

/** FTS5 with its plainest tokenizer, which only splits at spaces what `terms.ts` has already segmented. */
export const sqliteTextIndex: TextIndex = {
  async create(db) {
    await sql`create table notes (number integer primary key, id text not null unique,
      discovery_type text not null, status text not null, updated_at real not null)`.execute(db);
    await sql`create virtual table note_terms using fts5(terms, content = '', contentless_delete = 1, tokenize = 'ascii')`
      .execute(db);
  },
  async tune(db) {
    // Each commit adds a segment, and each term of a query is looked up in every segment, so they are merged early.
    await sql`insert into note_terms (note_terms, rank) values ('automerge', 2), ('crisismerge', 4)`.execute(db);
  },
  async exists(db) {
    const { rows } = await sql`select 1 from sqlite_schema where name in ('notes', 'note_terms')`.execute(db);
    return rows.length === 2;
  },
  async clear(db) {
    await sql`drop table if exists note_terms`.execute(db);
    await sql`drop table if exists notes`.execute(db);
    await sqliteTextIndex.create(db);
    await sqliteTextIndex.tune(db);
    await addNoteColumns(db);
  },
  differing,
  async put(db, number, terms) {
    const text = terms.join(" ");
    await sql`insert or replace into note_terms (rowid, terms) values (${BigInt(number)}, ${text})`.execute(db);
  },
  find(db, query) {
    if (query.required.length === 0) {
      return filteredIds(db, db.selectFrom("notes").orderBy("number", ageOrder(query)), query);
    }
    // A cross join makes the index the outer loop, whatever the planner would guess.
    const matches = db.selectFrom("note_terms").crossJoin("notes").whereRef("notes.number", "=", "note_terms.rowid")
      .where(sql<boolean>`note_terms match ${matchExpression(query.required, FTS5_SYNTAX)}`);
    const grouped = withProjectsFirst(matches as Notes, query);
    const ranked = query.ranked ? grouped.orderBy(sql`bm25(note_terms)`) : grouped;
    return filteredIds(db, ranked.orderBy(sql`note_terms.rowid`, ageOrder(query)), query);
  },
  findHeaviest(db, weighted, query) {
    const asked = weighted.map((
      { terms, weight },
    ) => [matchExpression([terms, ...query.required], FTS5_SYNTAX), weight]);
    const scores = sql<{ number: number }>`(with asked as materialized
      (select value ->> 0 as expression, value ->> 1 as weight from json_each(${JSON.stringify(asked)}))
      select note_terms.rowid as number, sum(weight) as score from asked cross join note_terms
      where note_terms match expression group by 1)`;
    const matches = db.selectFrom(scores.as("scores")).crossJoin("notes").whereRef(
      "notes.number",
      "=",
      "scores.number",
    );
    const ordered = withProjectsFirst(matches as Notes, query).orderBy(sql`score`, "desc");
    return filteredIds(db, ordered.orderBy("notes.number", "desc"), query);
  },
  async count(db, lists, cap) {
    const expressions = lists.map((terms) => matchExpression([terms], FTS5_SYNTAX));
    const { rows } = await sql<{ notes: number }>`select
      (select count(*) from (select 1 from note_terms where note_terms match value limit ${cap})) as notes
      from json_each(${JSON.stringify(expressions)}) order by key`.execute(db);
    return rows.map(({ notes }) => notes);
  },
};
