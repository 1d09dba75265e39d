import { buildFreshFile } from "../platform/private_files.ts";
import { databasePathOf } from "../config/state_directory.ts";
import type { Audit } from "../store/audit.ts";
import { copySqlite, openSqlite } from "../store/sqlite/store.ts";
import type { Workspace } from "./workspace.ts";
import { copyRecord } from "./copying.ts";
import { auditOf } from "./verification.ts";

/** Writes a consistent SQLite copy of either engine while servers go on. Returns what verifying the copy found. */
export function backUp({ setup, store }: Workspace, path: string): Promise<Audit> {
  const isLocal = setup.settings.store?.kind !== "postgres";
  return buildFreshFile(path, async (staging) => {
    if (isLocal) await copySqlite(databasePathOf(setup.root), staging);
    const copy = await openSqlite(staging);
    try {
      if (!isLocal) await store.read((from) => copy.write((to) => copyRecord(from, to)));
      return await copy.read(auditOf);
    } finally {
      await copy.close();
    }
  });
}
