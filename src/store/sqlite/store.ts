import { backup } from "node:sqlite";
import { Kysely, sql } from "kysely";
import { type Deadline, unixSeconds } from "../../platform/clock.ts";
import type { ErrorCode } from "../../platform/error_codes.ts";
import { statIfPresent } from "../../platform/files.ts";
import { ensurePrivateFile, requirePrivateFile } from "../../platform/private_files.ts";
import { Refusal } from "../../platform/refusal.ts";
import { adviceWhenBusy } from "../lock_holder.ts";
import type { Engine } from "../engine.ts";
import { backUpBeforeMigration, keepBackup } from "../migration_backup.ts";
import { FORMAT_VERSION, migrate, readFormatVersion, unlessNewer } from "../migrations.ts";
import { type Store, untilFree, type Work } from "../store.ts";
import { sqliteDialect } from "./driver.ts";
import { FileWatch, openFound } from "./file_watch.ts";
import { emptyLog, wipeUnusedSpace } from "./purge.ts";
import { sqliteTextIndex as textIndex } from "./text_index.ts";
import type { Tables } from "../tables.ts";

export const ENGINE: Engine = { keyType: sql`text`, textIndex };

/** SQLite's primary result codes, from sqlite3.h. */
const CODES: Record<number, ErrorCode> = {
  3: "STORE_UNAVAILABLE", // PERM
  5: "STORE_BUSY",
  6: "STORE_BUSY", // LOCKED
  8: "STORE_UNAVAILABLE", // READONLY
  10: "STORE_UNAVAILABLE", // IOERR
  11: "STORE_DAMAGED", // CORRUPT
  13: "STORE_FULL",
  14: "STORE_UNAVAILABLE", // CANTOPEN
  15: "STORE_BUSY", // PROTOCOL: a lost race for a write-ahead log lock
  19: "STORE_DAMAGED", // CONSTRAINT: writers check first, so only a damaged store can break one
  26: "STORE_DAMAGED", // NOTADB
};

/** The runtime leaves the result code out of an error in opening or copying, so those are known by SQLite's words. */
const RESULTS_BY_MESSAGE: Record<string, number> = {
  "database is locked": 5,
  "disk I/O error": 10,
  "database disk image is malformed": 11,
  "database or disk is full": 13,
  "unable to open database file": 14,
  "file is not a database": 26,
};

/** SQLite's error as a refusal, if it is one that a user can meet. An extended code holds the primary one in its low byte. */
export function coded(error: unknown, path: string): unknown {
  if (!(error instanceof Error && "code" in error && error.code === "ERR_SQLITE_ERROR")) return error;
  const result = "errcode" in error ? error.errcode : RESULTS_BY_MESSAGE[error.message.replace(/:.*/s, "")];
  const code = CODES[Number(result) & 0xff];
  if (!code) return error;
  return new Refusal(
    code,
    `${path}: ${error.message}`,
    code === "STORE_BUSY" ? { next_action: adviceWhenBusy(path) } : {},
  );
}

/** Runs an SQLite operation with its errors coded, and again for as long as the database is busy. */
function whenFree<Result>(path: string, attempt: () => Promise<Result>, deadline?: Deadline): Promise<Result> {
  return untilFree(async () => {
    try {
      return await attempt();
    } catch (error) {
      throw coded(error, path);
    }
  }, deadline);
}

async function formatOf(db: Kysely<Tables>): Promise<number> {
  const { rows } = await sql`select 1 from sqlite_schema where name = 'migrations'`.execute(db);
  return rows.length > 0 ? await readFormatVersion(db) : 0;
}

async function prepare(db: Kysely<Tables>, path: string, backupDirectory: string | undefined): Promise<void> {
  // The version is read first, so that a newer store is refused before anything is written to it.
  const format = await formatOf(db);
  await sql`PRAGMA journal_mode = WAL`.execute(db);
  if (format === FORMAT_VERSION) return;
  const backup = await db.transaction().execute(async (trx) => {
    // The format is read again under the write lock, because another process may have migrated meanwhile.
    const made = await backUpBeforeMigration(backupDirectory, await formatOf(trx), (to) => copySqlite(path, to));
    await migrate(trx, ENGINE);
    return made;
  });
  keepBackup(backup);
}

/**
 * A store of an earlier format is migrated, after a copy to `backupDirectory` if one is given. `whenEmpty` is called
 * before a new store is made, and may throw to prevent that.
 */
export async function openSqlite(path: string, backupDirectory?: string, whenEmpty?: () => void): Promise<Store> {
  // Asked before SQLite is, which deletes the log of an empty file as soon as it reads it.
  let file = statIfPresent(path);
  if (!file?.size) {
    whenEmpty?.();
    ensurePrivateFile(path);
    file = Deno.statSync(path);
  }
  // SQLite gives its -wal and -shm files the mode of the database, so that must be private before it is opened.
  requirePrivateFile(path);
  const database = await whenFree(path, () => Promise.resolve(openFound(path, file)));
  const db = new Kysely<Tables>({ dialect: sqliteDialect(database) });
  let watch: FileWatch;
  try {
    if (await whenFree(path, () => formatOf(db)) === 0) whenEmpty?.();
    await whenFree(path, () => prepare(db, path, backupDirectory));
    watch = await whenFree(path, () => Promise.resolve(new FileWatch(path, database, file)));
  } catch (error) {
    database.close();
    throw error;
  }
  const now = (): Promise<number> => Promise.resolve(unixSeconds());
  // A writer holds the whole database already.
  const lock = (): Promise<void> => Promise.resolve();
  const transact = <Result>(
    mode: "read only" | "read write",
    work: Work<Result>,
    deadline?: Deadline,
  ): Promise<Result> =>
    whenFree(path, async () => {
      watch.requireSameFiles();
      const result = await db.transaction().setAccessMode(mode).execute(async (trx) => {
        watch.requireSameContent();
        const done = await work({ ...ENGINE, db: trx, lock, now });
        return { done, lastEvent: mode === "read write" ? watch.lastEvent() : undefined };
      });
      if (result.lastEvent !== undefined) watch.confirmCommit(result.lastEvent);
      return result.done;
    }, deadline);
  return {
    read: (work, deadline) => transact("read only", work, deadline),
    write: (work, deadline) => transact("read write", unlessNewer(work), deadline),
    purge: () => purge(path, file),
    close: () => db.destroy().then(() => database.close()),
  };
}

/** On a connection of its own, because only one that is not defensive may rewrite the text index's tables. */
async function purge(path: string, file: Deno.FileInfo): Promise<void> {
  using database = await whenFree(path, () => Promise.resolve(openFound(path, file, { defensive: false })));
  const db = new Kysely<Tables>({ dialect: sqliteDialect(database) });
  await whenFree(path, () => wipeUnusedSpace(db));
  await whenFree(path, () => emptyLog(db));
}

/** Fills an empty file with one moment of a database, in whatever format it has. */
export async function copySqlite(path: string, to: string): Promise<void> {
  const file = Deno.statSync(path);
  requirePrivateFile(path);
  const database = await whenFree(path, () => Promise.resolve(openFound(path, file)));
  // All pages in one step: a copy made in several starts again whenever another process writes.
  await whenFree(path, async () => await backup(database, to, { rate: 2 ** 30 })).finally(() => database.close());
}
