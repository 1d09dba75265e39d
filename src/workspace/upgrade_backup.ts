import { statIfPresent } from "../platform/files.ts";
import { buildFreshFile } from "../platform/private_files.ts";
import type { Setup } from "../config/setup.ts";
import { databasePathOf } from "../config/state_directory.ts";
import { copySqlite } from "../store/sqlite/store.ts";
import { backUp } from "./backup.ts";
import { openWorkspace } from "./workspace.ts";

/**
 * Returns the backup's path, or undefined when nothing is stored yet. A local store is copied without being migrated,
 * so that the earlier release can still read the copy.
 */
export async function backUpForUpgrade(setup: Setup, path: string): Promise<string | undefined> {
  if (setup.settings.store?.kind === "postgres") {
    const workspace = openWorkspace(setup);
    await backUp(workspace, path).finally(() => workspace.store.close());
    return path;
  }
  if (!statIfPresent(databasePathOf(setup.root))) return undefined;
  await buildFreshFile(path, (staging) => copySqlite(databasePathOf(setup.root), staging));
  return path;
}
