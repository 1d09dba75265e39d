import { databasePathOf } from "../config/state_directory.ts";
import { buildFreshFile } from "../platform/private_files.ts";
import { copySqlite, openSqlite } from "../store/sqlite/store.ts";
import { copyRecord } from "./copying.ts";
import { rememberCopy } from "./known_copies.ts";
import { requireIntact, type Verification, verifySqlite } from "./verification.ts";
import { checkLocalRecord, type Workspace } from "./workspace.ts";

/**
 * Writes a consistent SQLite copy of either engine while servers go on. A copy that fails to verify is refused and
 * leaves no file, which someone would one day take for a backup. `onVerified` hears the outcome either way.
 */
export function backUp(
  { setup, store }: Workspace,
  path: string,
  onVerified: (verification: Verification) => void = () => {},
): Promise<Verification> {
  const isLocal = setup.settings.store?.kind !== "postgres";
  // The file is copied without opening the store, which is what would otherwise notice that it has gone.
  if (isLocal) checkLocalRecord(setup, "look");
  return buildFreshFile(path, async (staging) => {
    if (isLocal) await copySqlite(databasePathOf(setup.root), staging);
    const copy = await openSqlite(staging);
    try {
      if (!isLocal) await store.read((from) => copy.write((to) => copyRecord(from, to)));
      const verification = await copy.read(verifySqlite);
      onVerified(verification);
      requireIntact(verification);
      rememberCopy(setup.root, path);
      return verification;
    } finally {
      await copy.close();
    }
  });
}
