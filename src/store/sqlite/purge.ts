import { type Kysely, sql } from "kysely";
import { Refusal } from "../../platform/refusal.ts";
import type { Tables } from "../tables.ts";

/** Writes the database anew, which drops its free pages and the unused space inside pages. */
export async function vacuum(db: Kysely<Tables>): Promise<void> {
  await sql`vacuum`.execute(db);
}

/** The log holds earlier versions of pages until it is cut to nothing, which a reader in mid-transaction prevents. */
export async function emptyLog(db: Kysely<Tables>): Promise<void> {
  const { rows: [checkpoint] } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db);
  if (checkpoint?.busy === 0) return;
  throw new Refusal("STORE_BUSY", "Another process is reading the store, so its log still holds old text");
}
