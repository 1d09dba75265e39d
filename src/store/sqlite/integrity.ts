import { DatabaseSync } from "node:sqlite";
import { Kysely, sql } from "kysely";
import { migrate } from "../migrations.ts";
import type { Tables } from "../tables.ts";
import { sqliteDialect } from "./driver.ts";
import { ENGINE } from "./store.ts";

/** The statement that made each table and index, by name. */
async function definitionsIn(db: Kysely<Tables>): Promise<Map<string, string | undefined>> {
  const { rows } = await sql<{ name: string; sql: string | null }>`select name, sql from sqlite_schema`.execute(db);
  return new Map(rows.map((row) => [row.name, row.sql?.replace(/\s+/g, " ")]));
}

async function expectedDefinitions(): Promise<Map<string, string | undefined>> {
  using database = new DatabaseSync(":memory:");
  const db = new Kysely<Tables>({ dialect: sqliteDialect(database) });
  await migrate(db, ENGINE);
  return await definitionsIn(db);
}

/** What is wrong with the file itself: its pages, its indexes, or the definitions of its tables. */
export async function* fileProblems(db: Kysely<Tables>): AsyncGenerator<string> {
  const found = await definitionsIn(db);
  for (const [name, definition] of await expectedDefinitions()) {
    if (!found.has(name)) yield `${name} is missing`;
    else if (found.get(name) !== definition) yield `the definition of ${name} was changed`;
  }
  const { rows } = await sql<{ integrity_check: string }>`PRAGMA integrity_check`.execute(db);
  yield* rows.map(({ integrity_check }) => integrity_check).filter((line) => line !== "ok");
}
