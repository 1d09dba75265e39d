// A store that its engine can still use is replaced in one transaction. One that is missing, or whose file is damaged,
// is replaced by one rename. Either way, a kill leaves the old store or the new one.
import { join } from "node:path";
import { sql } from "kysely";
import { adoptStore, forgetMarkedKey, refuseIfElsewhere, sharedIdOf } from "../config/record_marks.ts";
import { readSecret } from "../config/secrets.ts";
import { isInPostgres, type Setup } from "../config/setup.ts";
import {
  backupDirectoryOf,
  checkState,
  databasePathOf,
  prepareState,
  requireFolder,
} from "../config/state_directory.ts";
import { removeIfPresent, statIfPresent } from "../platform/files.ts";
import { buildFreshFile, ensureDirectory } from "../platform/private_files.ts";
import { FORMAT_VERSION, readFormatVersion } from "../store/migrations.ts";
import { RECORD_KEYS, type RecordTable } from "../store/rows.ts";
import { fileProblems } from "../store/sqlite/integrity.ts";
import { readAlone } from "../store/sqlite/sole_use.ts";
import { copySqlite, openSqlite } from "../store/sqlite/store.ts";
import type { Transaction } from "../store/store.ts";
import { forgetLatestOperation } from "../workflows/operations/latest_operation.ts";
import { type CarriedOver, carryOver, nothingCarried } from "./carrying_over.ts";
import { copyRecord, copyRecordTables } from "./copying.ts";
import { rememberCopy } from "./known_copies.ts";
import { rebuildDerived } from "./rebuild.ts";
import { stageBackup, type StagedBackup, withStaged } from "./staged_backup.ts";
import { openWorkspace } from "./workspace.ts";

interface Replacement extends CarriedOver {
  /** Where the replaced store is now. Absent if there was none. */
  kept_path?: string;
}

/** `streams` and `events` count what the backup held. */
export interface Restoration extends Replacement {
  streams: number;
  events: number;
}

function newKeptPath(root: string): string {
  const folder = backupDirectoryOf(root);
  const path = join(folder, `replaced-${Date.now()}.db`);
  ensureDirectory(folder);
  rememberCopy(root, path);
  return path;
}

function carryInto(staged: StagedBackup, present: Transaction): Promise<CarriedOver> {
  return withStaged(staged, (store) => store.write((to) => carryOver(present, to)));
}

function fillFrom(staged: StagedBackup, to: Transaction): Promise<void> {
  return withStaged(staged, (store) => store.read((from) => copyRecord(from, to)));
}

async function copyFromPostgres(present: Transaction, path: string): Promise<void> {
  const copy = await openSqlite(path);
  try {
    await copy.write((to) => copyRecordTables(present, to));
    // Nothing can be derived from damaged events, and those are worth keeping all the same.
    await copy.write(rebuildDerived).catch(() => {});
  } finally {
    await copy.close();
  }
}

async function replaceRows(setup: Setup, present: Transaction, staged: StagedBackup): Promise<Replacement> {
  // Every write begins by reading this table, so the lock keeps all of them out. SQLite's write lock does already.
  if (isInPostgres(setup)) await sql`lock table migrations in access exclusive mode`.execute(present.db);
  let replacement: Replacement = nothingCarried();
  if (await present.db.selectFrom("events").select("kind").limit(1).executeTakeFirst()) {
    const kept_path = newKeptPath(setup.root);
    await buildFreshFile(
      kept_path,
      (path) => isInPostgres(setup) ? copyFromPostgres(present, path) : copySqlite(databasePathOf(setup.root), path),
    );
    replacement = { ...await carryInto(staged, present), kept_path };
  }
  for (const table of Object.keys(RECORD_KEYS).reverse() as RecordTable[]) await present.db.deleteFrom(table).execute();
  await fillFrom(staged, present);
  return replacement;
}

async function replaceInTransaction(setup: Setup, staged: StagedBackup): Promise<Replacement> {
  const { store } = openWorkspace(setup, "replace");
  return await store.write((present) => replaceRows(setup, present, staged)).finally(() => store.close());
}

/** Returns where the earlier file went, if anything was left of it. */
function replaceFile(root: string, staged: StagedBackup): string | undefined {
  const path = databasePathOf(root);
  const remains = ["", "-wal"].filter((suffix) => statIfPresent(path + suffix)?.size);
  const keptPath = remains.length > 0 ? newKeptPath(root) : undefined;
  // Linked and not moved, so that the store's path never leads nowhere.
  for (const suffix of remains) Deno.linkSync(path + suffix, keptPath + suffix);
  // SQLite would apply the old log to the new file.
  for (const log of [`${path}-wal`, `${path}-shm`]) removeIfPresent(log);
  Deno.renameSync(staged.path, path);
  return keptPath && keptPath + remains[0];
}

async function isSound({ db }: Transaction): Promise<boolean> {
  try {
    return await readFormatVersion(db) === FORMAT_VERSION && (await Array.fromAsync(fileProblems(db))).length === 0;
  } catch {
    return false;
  }
}

async function replaceLocal(setup: Setup, staged: StagedBackup): Promise<Replacement> {
  const path = databasePathOf(setup.root);
  const salvaged = statIfPresent(path)?.size
    ? await readAlone(path, async (present) => await isSound(present) ? undefined : await carryInto(staged, present))
    : nothingCarried();
  if (!salvaged) return await replaceInTransaction(setup, staged);
  return { ...salvaged, kept_path: replaceFile(setup.root, staged) };
}

async function replaceShared(setup: Setup, urlFile: string, staged: StagedBackup): Promise<Replacement> {
  const { createPostgres } = await import("../store/postgres/store.ts");
  const wasMissing = await createPostgres(readSecret(urlFile), sharedIdOf(setup), (to) => fillFrom(staged, to));
  return wasMissing ? nothingCarried() : await replaceInTransaction(setup, staged);
}

/** Puts a backup in the place of the workspace's store, without forgetting any operation that can still be read. */
export async function restore(setup: Setup, backup: string): Promise<Restoration> {
  requireFolder(setup.root);
  refuseIfElsewhere(setup);
  prepareState(setup.root, undefined);
  checkState(setup.root, setup.registration?.workspace_id);
  using staged = await stageBackup(setup.root, backup);
  const { store } = setup.settings;
  const replacement = store?.kind === "postgres"
    ? await replaceShared(setup, store.url_file, staged)
    : await replaceLocal(setup, staged);
  adoptStore(setup);
  forgetMarkedKey(setup.root);
  // The person is warned in these cases that operations could run again.
  if (!replacement.all_listed || replacement.unreadable.length > 0) forgetLatestOperation(setup);
  const { streams, events } = staged.verification;
  return { streams, events, ...replacement };
}
