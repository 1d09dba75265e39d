import { adoptStore } from "../config/record_marks.ts";
import { backupDirectoryOf, databasePathOf } from "../config/state_directory.ts";
import { statIfPresent } from "../platform/files.ts";
import { Refusal } from "../platform/refusal.ts";
import { chainLink } from "../store/fold.ts";
import { eachRow } from "../store/rows.ts";
import { openSqlite } from "../store/sqlite/store.ts";
import type { Store, Transaction } from "../store/store.ts";
import { copyRecord, type Progress } from "./copying.ts";
import { auditOf, requireIntact, type Verification } from "./verification.ts";
import type { Workspace } from "./workspace.ts";

/** One digest over every chain's digest; empty for an empty store. */
async function recordDigest(tx: Transaction): Promise<string> {
  let digest = "";
  for await (const head of eachRow(tx, "streams")) digest = chainLink(digest, head.digest);
  return digest;
}

export type CopyResult = Verification & { record_digest: string };

/** Throws, and so commits nothing, unless the destination ends up intact and equal to the source. */
async function copyAndVerify(from: Transaction, destination: Store, progress: Progress): Promise<CopyResult> {
  const record_digest = await recordDigest(from);
  return await destination.write(async (to) => {
    // Two copies at once would both find the destination empty.
    await to.lock("copy", "");
    const isEmpty = await recordDigest(to) === "";
    if (isEmpty) await copyRecord(from, to, progress);
    if (await recordDigest(to) !== record_digest) {
      throw new Refusal("STORE_NOT_EMPTY", "The destination holds another record");
    }
    const audit = await auditOf(to);
    requireIntact(audit);
    return { ...audit, record_digest };
  });
}

/** Copies a workspace's SQLite record to its PostgreSQL store. Run again, it verifies and changes nothing. */
export async function copyToPostgres(
  { setup, store }: Workspace,
  progress: Progress,
): Promise<CopyResult> {
  if (setup.settings.store?.kind !== "postgres") {
    throw new Refusal("SETTINGS_INVALID", "These settings name no PostgreSQL store to copy to", {
      next_action: "Give the --settings or --registration whose store is the destination.",
    });
  }
  const path = databasePathOf(setup.root);
  if (!statIfPresent(path)) {
    throw new Refusal("WORKSPACE_NOT_FOUND", `${path} does not exist, so there is nothing to copy`);
  }
  const source = await openSqlite(path, backupDirectoryOf(setup.root));
  try {
    const copied = await source.read((from) => copyAndVerify(from, store, progress));
    adoptStore(setup);
    return copied;
  } finally {
    await source.close();
  }
}
