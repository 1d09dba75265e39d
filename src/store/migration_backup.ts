import { dirname, join } from "node:path";
import { ensureDirectory, ensurePrivateFile } from "../platform/private_files.ts";
import { FORMAT_VERSION } from "./migrations.ts";

/** How the name of a copy begins while it is being written. SQLite puts its side files under the same name. */
const UNFINISHED = "unfinished";

export interface MigrationBackup {
  path: string;
  format: number;
}

/**
 * Copies a store that is about to be migrated, unless it is new or up to date. Call it while every other writer is kept
 * out, so that the copy holds all that the earlier release acknowledged. `fill` gets the path of an empty private file.
 *
 * Each attempt replaces the copy of the one before, so that a migration that keeps failing does not fill the disk.
 */
export async function backUpBeforeMigration(
  directory: string | undefined,
  format: number,
  fill: (path: string) => Promise<void>,
): Promise<MigrationBackup | undefined> {
  if (directory === undefined || format === 0 || format === FORMAT_VERSION) return undefined;
  ensureDirectory(directory);
  for (const { name } of [...Deno.readDirSync(directory)]) {
    if (name.startsWith(UNFINISHED)) Deno.removeSync(join(directory, name));
  }
  const unfinished = join(directory, UNFINISHED);
  ensurePrivateFile(unfinished);
  await fill(unfinished);
  const path = join(directory, `format-${format}.db`);
  Deno.renameSync(unfinished, path);
  return { path, format };
}

/** Once the migration has committed, gives its backup a name that no later migration will replace. */
export function keepBackup(backup: MigrationBackup | undefined): void {
  if (!backup) return;
  Deno.renameSync(backup.path, join(dirname(backup.path), `format-${backup.format}-${Date.now()}.db`));
}
