import { statIfPresent } from "../platform/files.ts";
import { buildFreshFile } from "../platform/private_files.ts";
import type { Setup } from "../config/setup.ts";
import { claimDatabase, databasePathOf } from "../config/state_directory.ts";
import type { Audit } from "../store/audit.ts";
import { copySqlite, openSqlite } from "../store/sqlite/store.ts";
import { openWorkspace, type Workspace } from "./workspace.ts";
import { copyRecord } from "./copying.ts";
import { auditOf } from "./verification.ts";

/** Writes a consistent SQLite copy of either engine while servers go on. Returns what verifying the copy found. */
export function backUp({ setup, store }: Workspace, path: string): Promise<Audit> {
  const isLocal = setup.settings.store?.kind !== "postgres";
  return buildFreshFile(path, async (staging) => {
    if (isLocal) await copySqlite(claimDatabase(setup.root), staging);
    const copy = await openSqlite(staging);
    try {
      if (!isLocal) await store.read((from) => copy.write((to) => copyRecord(from, to)));
      return await copy.read(auditOf);
    } finally {
      await copy.close();
    }
  });
}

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
