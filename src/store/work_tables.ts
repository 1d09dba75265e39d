import type { Kysely } from "kysely";
import type { Engine } from "./engine.ts";
import type { Tables } from "./tables.ts";

/** Each index serves one way of listing, so that no listing reads more rows than it gives. */
export async function createWorkTables(db: Kysely<Tables>, { keyType }: Engine): Promise<void> {
  await db.schema.createTable("work").ifNotExists()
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
  const index = (name: string, ...columns: string[]) =>
    db.schema.createIndex(name).ifNotExists().on("work").columns(columns);
  await index("work_by_id", "state", "id").execute();
  await index("work_by_age", "state", "is_task", "added_at", "id").execute();
  await index("work_by_project", "state", "is_task", "project", "added_at", "id").execute();
  await index("work_by_holder", "holder", "added_at", "id").where("holder", "is not", null).execute();
  await index("work_by_awaited", "awaits", "added_at", "id").where("awaits", "is not", null).execute();
  await index("work_by_awaited_project", "awaits", "project", "added_at", "id").where("awaits", "is not", null)
    .execute();
  await index("work_by_verifier", "verified_by").where("verified_by", "is not", null).execute();
  await db.schema.createTable("work_order").ifNotExists()
    .addColumn("after_id", keyType, (column) => column.notNull())
    .addColumn("id", keyType, (column) => column.notNull())
    .addPrimaryKeyConstraint("work_order_key", ["after_id", "id"])
    .execute();
}

/** Work is then listed by priority and by its time in the queue. Tasks that are there get one priority, and keep their order. */
export async function addQueueOrder(db: Kysely<Tables>, engine: Engine): Promise<void> {
  // A store that has lost these tables must still open, and `journal rebuild` starts from none.
  await createWorkTables(db, engine);
  const work = db.schema.alterTable("work");
  await work.renameColumn("added_at", "queued_at").execute();
  await work.addColumn("priority", "integer", (column) => column.notNull().defaultTo(0)).execute();
  await work.addColumn("state_when_free", engine.keyType).execute();
  await db.updateTable("work").set({ priority: 2 }).where("is_task", "=", 1).execute();
  await db.updateTable("work").set({ state_when_free: "ready" })
    .where("is_task", "=", 1).where("state", "in", ["ready", "waiting"]).execute();
  const indexes: [name: string, columns: string[], unlessNull?: "holder" | "awaits"][] = [
    ["work_by_age", ["state", "is_task"]],
    ["work_by_project", ["state", "is_task", "project"]],
    ["work_by_holder", ["holder"], "holder"],
    ["work_by_awaited", ["awaits"], "awaits"],
    ["work_by_awaited_project", ["awaits", "project"], "awaits"],
  ];
  for (const [name, columns, unlessNull] of indexes) {
    await db.schema.dropIndex(name).execute();
    const index = db.schema.createIndex(name).on("work").columns([...columns, "priority", "queued_at", "id"]);
    await (unlessNull ? index.where(unlessNull, "is not", null) : index).execute();
  }
  await db.schema.createIndex("work_order_by_task").on("work_order").column("id").execute();
}
