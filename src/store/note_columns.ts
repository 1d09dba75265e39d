import type { Kysely } from "kysely";
import type { Tables } from "./tables.ts";

/** Brings a `notes` table of format 3 up to date. The indexes give the weightiest notes without reading the others. */
export async function addNoteColumns(db: Kysely<Tables>): Promise<void> {
  await db.schema.alterTable("notes").addColumn("project", "text", (column) => column.notNull().defaultTo(""))
    .execute();
  await db.schema.alterTable("notes").addColumn("weight", "integer").execute();
  const index = (name: string, ...columns: string[]) =>
    db.schema.createIndex(name).on("notes").columns(columns).where("weight", "is not", null);
  await index("notes_by_weight", "weight", "number").execute();
  await index("notes_by_project", "project", "weight", "number").execute();
}
