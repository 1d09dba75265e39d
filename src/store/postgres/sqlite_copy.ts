import { DatabaseSync } from "node:sqlite";
import { Kysely, type RawBuilder, sql } from "kysely";
import { migrate } from "../migrations.ts";
import { sqliteDialect } from "../sqlite/driver.ts";
import { coded, ENGINE as SQLITE } from "../sqlite/store.ts";
import type { Tables } from "../tables.ts";

const ROWS_PER_FETCH = 500;
const FIRST_FORMAT_WITH_NOTES = 2;

/** The rows of a query, a page at a time. A cursor needs no knowledge of a table's key, so it reads any format. */
async function* pagesOfQuery<Row>(db: Kysely<Tables>, query: RawBuilder<unknown>): AsyncGenerator<Row[]> {
  await sql`declare copied no scroll cursor for ${query}`.execute(db);
  while (true) {
    const { rows } = await sql<Row>`fetch ${sql.lit(ROWS_PER_FETCH)} from copied`.execute(db);
    if (rows.length === 0) break;
    yield rows;
  }
  await sql`close copied`.execute(db);
}

/** The ordinary tables that the migrations made, in the order of their making, which puts parents first. */
async function tablesOf(copy: Kysely<Tables>): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`select name from sqlite_schema
    where name in (select name from pragma_table_list where type = 'table')
    and name != 'migrations' and name not like 'sqlite_%' order by rowid`.execute(copy);
  return rows.map(({ name }) => name);
}

async function copyTable(from: Kysely<Tables>, to: Kysely<Tables>, table: string): Promise<void> {
  const { rows: columns } = await sql<{ name: string }>`select name from pragma_table_info(${table})`.execute(to);
  const query = sql`select ${sql.join(columns.map(({ name }) => sql.ref(name)))} from ${sql.table(table)}`;
  for await (const rows of pagesOfQuery<never>(from, query)) {
    await to.insertInto(table as keyof Tables).values(rows).execute();
  }
}

/** Takes the terms from the index and not from the notes' text, which the store's release may have split otherwise. */
async function copyTextIndex(from: Kysely<Tables>, to: Kysely<Tables>): Promise<void> {
  const query = sql`select number,
    array(select lexeme from unnest(terms), unnest(positions) as place order by place) as terms from notes`;
  for await (const notes of pagesOfQuery<{ number: number; terms: string[] }>(from, query)) {
    for (const { number, terms } of notes) await SQLITE.textIndex.put(to, number, terms);
  }
}

/**
 * Fills an empty file with an SQLite store of the same format as a PostgreSQL one, so that the release that wrote the
 * one can read the other. `from` is a transaction in which the record stands still.
 */
export async function copyAsSqlite(from: Kysely<Tables>, format: number, path: string): Promise<void> {
  try {
    using database = new DatabaseSync(path);
    await new Kysely<Tables>({ dialect: sqliteDialect(database) }).transaction().execute(async (to) => {
      await migrate(to, SQLITE, format);
      for (const table of await tablesOf(to)) await copyTable(from, to, table);
      if (format >= FIRST_FORMAT_WITH_NOTES) await copyTextIndex(from, to);
    });
  } catch (error) {
    throw coded(error, path);
  }
}
