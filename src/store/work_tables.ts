import type { Kysely } from "kysely";
import type { Engine } from "./engine.ts";
import type { Tables } from "./tables.ts";

/** Each index serves one way of listing, so that no listing reads more rows than it gives. */
export async function createWorkTables(db: Kysely<Tables>, { keyType }: Engine): Promise<void> {
  await db.schema.createTable("work")
    .addColumn("id", keyType, (column) => column.primaryKey())
    .addColumn("state", keyType, (column) => column.notNull())
    .addColumn("is_task", "integer", (column) => column.notNull())
    .addColumn("project", keyType, (column) => column.notNull())
    .addColumn("added_at", "double precision", (column) => column.notNull())
    .addColumn("holder", keyType)
    .addColumn("awaits", keyType)
    .addColumn("verified_by", keyType)
    .addColumn("unmet", "integer", (column) => column.notNull())
    .execute();
  const index = (name: string, ...columns: string[]) => db.schema.createIndex(name).on("work").columns(columns);
  await index("work_by_id", "state", "id").execute();
  await index("work_by_age", "state", "is_task", "added_at", "id").execute();
  await index("work_by_project", "state", "is_task", "project", "added_at", "id").execute();
  await index("work_by_holder", "holder", "added_at", "id").where("holder", "is not", null).execute();
  await index("work_by_awaited", "awaits", "added_at", "id").where("awaits", "is not", null).execute();
  await index("work_by_awaited_project", "awaits", "project", "added_at", "id").where("awaits", "is not", null)
    .execute();
  await index("work_by_verifier", "verified_by").where("verified_by", "is not", null).execute();
  await db.schema.createTable("work_order")
    .addColumn("after_id", keyType, (column) => column.notNull())
    .addColumn("id", keyType, (column) => column.notNull())
    .addPrimaryKeyConstraint("work_order_key", ["after_id", "id"])
    .execute();
}
