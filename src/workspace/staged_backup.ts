import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { backupDirectoryOf, databasePathOf } from "../config/state_directory.ts";
import { statIfPresent } from "../platform/files.ts";
import { ensureDirectory, ensurePrivateFile } from "../platform/private_files.ts";
import { asRefusal, Refusal } from "../platform/refusal.ts";
import { openSqlite } from "../store/sqlite/store.ts";
import type { Store } from "../store/store.ts";
import { refreshStoredStates } from "./stream_kinds.ts";
import { listFaults, type Verification, verifySqlite } from "./verification.ts";

/** A private, verified copy of a backup, in the present format. The backup itself is never opened or changed. */
export interface StagedBackup extends Disposable {
  path: string;
  verification: Verification;
}

export async function withStaged<Result>(
  { path }: { path: string },
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  const store = await openSqlite(path);
  return await use(store).finally(() => store.close());
}

/** Writing into a file that was made private keeps it so, whatever mode the backup has. */
async function copyPrivately(from: string, to: string): Promise<void> {
  ensurePrivateFile(to);
  await Deno.writeFile(to, (await Deno.open(from)).readable);
}

function requireBackupFile(root: string, backup: string): void {
  if (!statIfPresent(backup)?.isFile) throw new Refusal("BACKUP_INVALID", `${backup} is not a file`);
  const store = databasePathOf(root);
  if (statIfPresent(store) && Deno.realPathSync(store) === Deno.realPathSync(backup)) {
    throw new Refusal("BACKUP_INVALID", `${backup} is the workspace's own store`);
  }
}

async function verifyCopy(backup: string, path: string): Promise<Verification> {
  let problems: string;
  try {
    const verification = await withStaged({ path }, async (store) => {
      // A backup of an earlier format lacks the derived tables that came later.
      await refreshStoredStates(store);
      return await store.read(verifySqlite);
    });
    // Opening gives any SQLite database our tables, so someone else's looks like an empty record.
    if (verification.faults.length === 0 && verification.events > 0) return verification;
    problems = listFaults(verification.faults) || "it holds no events";
  } catch (error) {
    const { code, message } = asRefusal(error);
    if (code !== "STORE_DAMAGED" && code !== "INTERNAL_ERROR") throw error;
    problems = message.replace(`${path}: `, "");
  }
  throw new Refusal("BACKUP_INVALID", `${backup} cannot be restored:\n${problems}`);
}

/** The copy lies among the workspace's backups, so that one which a kill leaves behind is a known copy. */
export async function stageBackup(root: string, backup: string): Promise<StagedBackup> {
  requireBackupFile(root, backup);
  const folder = join(backupDirectoryOf(root), `restoring-${randomUUID()}`);
  const path = join(folder, "journal.db");
  const remove = (): void => Deno.removeSync(folder, { recursive: true });
  ensureDirectory(folder);
  try {
    await copyPrivately(backup, path);
    // A store that was moved aside by hand may have its last commits in the log beside it.
    if (statIfPresent(`${backup}-wal`)) await copyPrivately(`${backup}-wal`, `${path}-wal`);
    return { path, verification: await verifyCopy(backup, path), [Symbol.dispose]: remove };
  } catch (error) {
    remove();
    throw error;
  }
}
