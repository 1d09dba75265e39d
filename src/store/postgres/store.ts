import { Kysely, sql } from "kysely";
import type { Deadline } from "../../platform/clock.ts";
import { sha256 } from "../../platform/digest.ts";
import { buildFreshFile } from "../../platform/private_files.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Engine } from "../engine.ts";
import { backUpBeforeMigration, keepBackup, type MigrationBackup } from "../migration_backup.ts";
import { FORMAT_VERSION, migrate, readFormatVersion, unlessNewer } from "../migrations.ts";
import { type Store, type Transaction, untilFree, type Work } from "../store.ts";
import type { Tables } from "../tables.ts";
import { serverAt } from "./connection.ts";
import { postgresDialect } from "./driver.ts";
import { Locks, LockTaken } from "./locks.ts";
import { rewriteTables } from "./purge.ts";
import { postgresTextIndex } from "./text_index.ts";

const ENGINE: Engine = { keyType: sql`text collate "C"`, textIndex: postgresTextIndex };

/** For a server that has vanished without closing its connections. */
const QUERY_TIMEOUT_MS = 10_000;
/** One statement of a migration or a purge may have to read a whole table. */
const MIGRATION_QUERY_TIMEOUT_MS = 600_000;

/** Readable, safe without quotes, and different for every ID. */
function schemaOf(workspaceId: string): string {
  const readable = workspaceId.toLowerCase().replace(/[^a-z0-9]+/g, "_").slice(0, 32);
  return `packr_${readable}_${sha256(workspaceId).slice(0, 16)}`;
}

/** A reader is given no `locks`, and takes none. */
function transactionOn(db: Kysely<Tables>, schema: string, locks: Locks | undefined): Transaction {
  const held = new Set<string>();
  return {
    db,
    ...ENGINE,
    async lock(kind, id) {
      const key = `${schema}\n${kind}\n${id}`;
      if (!locks || held.has(key)) return;
      await locks.take(db, key);
      held.add(key);
    },
    async now() {
      const { rows } = await sql<{ ms: number }>`select (extract(epoch from clock_timestamp()) * 1000)::bigint as ms`
        .execute(db);
      return (rows[0] as { ms: number }).ms / 1000;
    },
  };
}

/** Writes nothing, so that a newer store is refused untouched. */
async function formatOf({ db }: Transaction): Promise<number> {
  const { rows: [found] } = await sql<{ migrated: boolean; encoding: string }>`select
    exists (select from pg_tables where schemaname = current_schema() and tablename = 'migrations') as migrated,
    current_setting('server_encoding') as encoding`.execute(db);
  if (found?.encoding !== "UTF8") {
    throw new Refusal("STORE_UNAVAILABLE", `The database's encoding is ${found?.encoding}; create it with UTF8`);
  }
  return found.migrated ? await readFormatVersion(db) : 0;
}

/** A store that asks nothing about the format. */
function connect(url: string, schema: string, queryTimeoutMs: number): Store {
  const db = new Kysely<Tables>({ dialect: postgresDialect(serverAt(url, queryTimeoutMs), schema) });
  const locks = new Locks();
  const transact = <Result>(
    mode: "read only" | "read write",
    work: Work<Result>,
    deadline?: Deadline,
  ): Promise<Result> =>
    untilFree(async () => {
      try {
        return await db.transaction().setAccessMode(mode)
          .execute((trx) => work(transactionOn(trx, schema, mode === "read write" ? locks : undefined)));
      } catch (error) {
        if (error instanceof LockTaken) await error.turn();
        throw error;
      }
    }, deadline);
  return {
    read: (work, deadline) => transact("read only", work, deadline),
    write: (work, deadline) => transact("read write", work, deadline),
    purge: () => rewriteTables(serverAt(url, MIGRATION_QUERY_TIMEOUT_MS), schema),
    close: () => db.destroy(),
  };
}

/** Loads SQLite, which a fleet needs for nothing but backups. */
async function copyToFile({ db }: Transaction, format: number, path: string): Promise<void> {
  const { copyAsSqlite } = await import("./sqlite_copy.ts");
  await copyAsSqlite(db, format, path);
}

/** `create schema if not exists` would ask for the right to create one even when it is there. */
async function ensureSchema({ db }: Transaction, schema: string): Promise<void> {
  const { rows: [found] } = await sql<{ present: boolean; allowed: boolean }>`select oid is not null as present,
    coalesce(
      has_schema_privilege(oid, 'usage') and has_schema_privilege(oid, 'create'),
      has_database_privilege(current_database(), 'create')
    ) as allowed from (select) as one left join pg_namespace on nspname = ${schema}`.execute(db);
  if (!found?.allowed) {
    const statement = found?.present ? `ALTER SCHEMA ${schema} OWNER TO` : `CREATE SCHEMA ${schema} AUTHORIZATION`;
    throw new Refusal("STORE_UNAVAILABLE", `The URL's role may not create this workspace's tables in ${schema}`, {
      next_action: `Have the database's administrator run: ${statement} <role>;`,
    });
  }
  if (!found.present) await db.schema.createSchema(schema).execute();
}

/** Creates the store, or backs it up and migrates it. */
async function bringUpToDate(
  tx: Transaction,
  schema: string,
  backupDirectory: string | undefined,
): Promise<MigrationBackup | undefined> {
  await tx.lock("migrations", "");
  const format = await formatOf(tx);
  if (format === FORMAT_VERSION) return undefined;
  await ensureSchema(tx, schema);
  // Every write of every release begins by reading this table. So the lock waits for the writes that are under way,
  // and a later one waits for the migration and then finds the new format.
  if (format > 0) await sql`lock table migrations in access exclusive mode`.execute(tx.db);
  const backup = await backUpBeforeMigration(backupDirectory, format, (path) => copyToFile(tx, format, path));
  await migrate(tx.db, ENGINE);
  return backup;
}

/**
 * A store of an earlier format is migrated, after a copy to `backupDirectory` if one is given. `whenEmpty` is called
 * before a new store is made, and may throw to prevent that.
 */
export async function openPostgres(
  url: string,
  workspaceId: string,
  backupDirectory?: string,
  whenEmpty?: () => void,
): Promise<Store> {
  const schema = schemaOf(workspaceId);
  const store = connect(url, schema, QUERY_TIMEOUT_MS);
  try {
    const format = await store.read(formatOf);
    if (format === 0) whenEmpty?.();
    if (format < FORMAT_VERSION) {
      const patient = connect(url, schema, MIGRATION_QUERY_TIMEOUT_MS);
      keepBackup(await patient.write((tx) => bringUpToDate(tx, schema, backupDirectory)).finally(patient.close));
    }
    return { ...store, write: (work, deadline) => store.write(unlessNewer(work), deadline) };
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** Writes one moment of a store to a new SQLite file, in whatever format it has. Returns false if there is no store. */
export function copyPostgres(url: string, workspaceId: string, path: string): Promise<boolean> {
  const store = connect(url, schemaOf(workspaceId), QUERY_TIMEOUT_MS);
  return store.read(async (tx) => {
    const format = await formatOf(tx);
    if (format > 0) await buildFreshFile(path, (staging) => copyToFile(tx, format, staging));
    return format > 0;
  }).finally(store.close);
}

/**
 * Makes a store and fills it in one transaction, so that no one ever finds it empty. Returns false, having done nothing,
 * if there is a store already.
 */
export function createPostgres(url: string, workspaceId: string, fill: Work<void>): Promise<boolean> {
  const schema = schemaOf(workspaceId);
  const store = connect(url, schema, MIGRATION_QUERY_TIMEOUT_MS);
  return store.write(async (tx) => {
    await tx.lock("migrations", "");
    if (await formatOf(tx) > 0) return false;
    await ensureSchema(tx, schema);
    await migrate(tx.db, ENGINE);
    await fill(tx);
    return true;
  }).finally(store.close);
}
