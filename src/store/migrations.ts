import { CompiledQuery, type Kysely } from "kysely";
import { Refusal } from "../platform/refusal.ts";
import type { Engine } from "./engine.ts";
import { addNoteColumns } from "./note_columns.ts";
import type { Work } from "./store.ts";
import type { Tables } from "./tables.ts";
import { addQueueOrder, createWorkTables } from "./work_tables.ts";

type Migration = (db: Kysely<Tables>, engine: Engine) => Promise<void>;

async function createStreams(db: Kysely<Tables>, { keyType }: Engine): Promise<void> {
  await db.schema.createTable("streams")
    .addColumn("kind", keyType, (column) => column.notNull())
    .addColumn("id", keyType, (column) => column.notNull())
    .addColumn("length", "integer", (column) => column.notNull())
    .addColumn("digest", "text", (column) => column.notNull())
    .addColumn("state", "text", (column) => column.notNull())
    .addColumn("attention", keyType)
    .addPrimaryKeyConstraint("streams_key", ["kind", "id"])
    .execute();
  await db.schema.createIndex("streams_needing_attention").on("streams").columns(["kind", "attention", "id"])
    .where("attention", "is not", null).execute();
  await db.schema.createTable("events")
    .addColumn("kind", keyType, (column) => column.notNull())
    .addColumn("stream_id", keyType, (column) => column.notNull())
    .addColumn("position", "integer", (column) => column.notNull())
    .addColumn("event_id", keyType)
    .addColumn("body", "text", (column) => column.notNull())
    .addColumn("digest", "text", (column) => column.notNull())
    .addPrimaryKeyConstraint("events_key", ["kind", "stream_id", "position"])
    .addForeignKeyConstraint("events_stream", ["kind", "stream_id"], "streams", ["kind", "id"])
    .execute();
  await db.schema.createIndex("events_by_id").unique().on("events").columns(["kind", "stream_id", "event_id"])
    .where("event_id", "is not", null).execute();
}

async function createGovernance(db: Kysely<Tables>, { keyType, textIndex }: Engine): Promise<void> {
  await db.schema.createTable("sessions")
    .addColumn("id", keyType, (column) => column.primaryKey())
    .addColumn("agent_id", "text", (column) => column.notNull())
    .addColumn("assurance", "text", (column) => column.notNull())
    .addColumn("token_key", "text", (column) => column.notNull())
    .addUniqueConstraint("sessions_of_agent", ["agent_id", "assurance"])
    .execute();
  await db.schema.createTable("aliases")
    .addColumn("key", keyType, (column) => column.primaryKey())
    .addColumn("agent_id", "text", (column) => column.notNull())
    .execute();
  await textIndex.create(db);
}

async function addFoldVersions(db: Kysely<Tables>, { keyType }: Engine): Promise<void> {
  await db.schema.alterTable("streams")
    .addColumn("fold_version", "integer", (column) => column.notNull().defaultTo(1))
    .execute();
  await db.schema.createTable("folds")
    .addColumn("kind", keyType, (column) => column.primaryKey())
    .addColumn("version", "integer", (column) => column.notNull())
    .execute();
}

/** The columns are filled when the states are derived again, as every fold that gives keys has a new version. */
async function addStreamKeys(db: Kysely<Tables>, { keyType }: Engine): Promise<void> {
  for (const key of ["name", "owner"]) {
    await db.schema.alterTable("streams").addColumn(key, keyType).execute();
    await db.schema.createIndex(`streams_by_${key}`).on("streams").columns(["kind", key, "attention", "id"])
      .where(key, "is not", null).execute();
  }
  await db.schema.alterTable("streams").addColumn("seen_at", "double precision").execute();
  await db.schema.createIndex("streams_by_seen_at").on("streams").columns(["kind", "seen_at", "id"])
    .where("seen_at", "is not", null).execute();
}

async function createProjects(db: Kysely<Tables>, { keyType }: Engine): Promise<void> {
  await db.schema.createTable("projects")
    .addColumn("name", keyType, (column) => column.primaryKey())
    .addColumn("path", keyType, (column) => column.notNull())
    .addColumn("machine", "text", (column) => column.notNull())
    .addColumn("folder", keyType)
    .addColumn("origin", keyType)
    .addColumn("address", "text")
    .addColumn("history", "text")
    .execute();
  for (const column of ["path", "folder", "origin"]) {
    await db.schema.createIndex(`projects_by_${column}`).on("projects").column(column).execute();
  }
}

async function tuneTextIndex(db: Kysely<Tables>, { textIndex }: Engine): Promise<void> {
  // A store that has lost its index must still open, for `journal rebuild` to make it again.
  if (await textIndex.exists(db)) await textIndex.tune(db);
}

/** The columns are filled when the notes' states are derived again. A lost table gets them when it is rebuilt. */
async function scopeNotes(db: Kysely<Tables>, { textIndex }: Engine): Promise<void> {
  if (await textIndex.exists(db)) await addNoteColumns(db);
}

async function createWordKeys(db: Kysely<Tables>, { keyType }: Engine): Promise<void> {
  await db.schema.createTable("word_keys")
    .addColumn("id", keyType, (column) => column.primaryKey())
    .addColumn("secret", "text", (column) => column.notNull())
    .execute();
}

/** The steps that lead to each format, in order. A released format never changes; until then, add steps to the last. */
const FORMATS: Migration[][] = [
  [createStreams],
  [createGovernance],
  [addFoldVersions, addStreamKeys, createWorkTables, tuneTextIndex],
  [createWordKeys, addQueueOrder, createProjects, scopeNotes],
];

export const FORMAT_VERSION: number = FORMATS.length;

/** Plain SQL, because every write asks, and the query builder would cost more than the query. */
const LATEST_FORMAT = CompiledQuery.raw("select max(version) as version from migrations");

/** The format version of a store that has a migrations table. A newer one is refused. */
export async function readFormatVersion(db: Kysely<Tables>): Promise<number> {
  const { rows: [row] } = await db.executeQuery<{ version: number | null }>(LATEST_FORMAT);
  const version = row?.version ?? 0;
  if (version > FORMAT_VERSION) {
    throw new Refusal("STORE_TOO_NEW", `The store has format ${version}; this release reads up to ${FORMAT_VERSION}`);
  }
  return version;
}

/** Call it inside a transaction that keeps every other writer out. An earlier `target` is for backups. */
export async function migrate(db: Kysely<Tables>, engine: Engine, target: number = FORMAT_VERSION): Promise<void> {
  await db.schema.createTable("migrations").ifNotExists()
    .addColumn("version", "integer", (column) => column.primaryKey()).execute();
  let version = await readFormatVersion(db);
  for (const steps of FORMATS.slice(version, target)) {
    for (const step of steps) await step(db, engine);
    version++;
    await db.insertInto("migrations").values({ version }).execute();
  }
}

/** Sets a row to the value that it has. Nothing changes, but a store that cannot be written fails. */
export async function proveWritable(db: Kysely<Tables>): Promise<void> {
  await db.updateTable("migrations").set((eb) => ({ version: eb.ref("version") })).where("version", "=", 1).execute();
}

/**
 * A later release may migrate the store while this one is running, so every write looks first. On PostgreSQL
 * that look is also what a migration waits for: it locks the table until the write commits.
 */
export function unlessNewer<Result>(work: Work<Result>): Work<Result> {
  return async (tx) => {
    await readFormatVersion(tx.db);
    return work(tx);
  };
}
