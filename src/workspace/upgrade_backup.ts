import { statIfPresent } from "../platform/files.ts";
import { buildFreshFile } from "../platform/private_files.ts";
import { sharedIdOf } from "../config/record_marks.ts";
import { readSecret } from "../config/secrets.ts";
import type { Setup } from "../config/setup.ts";
import { databasePathOf } from "../config/state_directory.ts";
import { copySqlite } from "../store/sqlite/store.ts";

/**
 * Returns the backup's path, or undefined when nothing is stored yet. The store is copied without being migrated, so
 * that the earlier release can still read the copy, and goes on working if the upgrade fails.
 */
export async function backUpForUpgrade(
  setup: Setup,
  path: string,
): Promise<string | undefined> {
  const { root, settings: { store } } = setup;
  if (store?.kind === "postgres") {
    const { copyPostgres } = await import("../store/postgres/store.ts");
    return await copyPostgres(readSecret(store.url_file), sharedIdOf(setup), path) ? path : undefined;
  }
  if (!statIfPresent(databasePathOf(root))) return undefined;
  await buildFreshFile(path, (staging) => copySqlite(databasePathOf(root), staging));
  return path;
}
