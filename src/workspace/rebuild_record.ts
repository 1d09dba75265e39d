import { isInPostgres } from "../config/setup.ts";
import { sql } from "kysely";
import { rebuildDerived } from "./rebuild.ts";
import { type Verification, verifyRecord } from "./verification.ts";
import type { Workspace } from "./workspace.ts";

/** Rebuilds all that is derived, in one transaction. Returns what verifying finds afterwards. */
export async function rebuildRecord({ setup, store }: Workspace): Promise<Verification> {
  await store.write(async (tx) => {
    // Lists are read through the database's own indexes, and so are the events.
    if (!isInPostgres(setup)) await sql`reindex`.execute(tx.db);
    await rebuildDerived(tx);
  });
  return await store.read((tx) => verifyRecord(setup, tx));
}
