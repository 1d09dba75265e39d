import type { Transaction } from "../../store/store.ts";
import type { Author } from "./events.ts";
import { loadNote, updateNote } from "./notes.ts";

const RESOLVED_KEPT_SECONDS = 30 * 24 * 3600;
const MAX_ARCHIVED_PER_CALL = 500;

export interface Cleanup {
  archived: string[];
  count: number;
  /** Whether more stale notes remain than one call archives. */
  truncated: boolean;
  dry_run: boolean;
}

/** Superseded notes, and those resolved long ago. */
async function staleNoteIds(tx: Transaction, limit: number): Promise<string[]> {
  const before = await tx.now() - RESOLVED_KEPT_SECONDS;
  const rows = await tx.db.selectFrom("notes").select("id").where((eb) =>
    eb.or([eb("status", "=", "superseded"), eb.and([eb("status", "=", "resolved"), eb("updated_at", "<", before)])])
  ).orderBy("number").limit(limit).execute();
  const stale: string[] = [];
  for (const { id } of rows) {
    // Read again under its lock, in case it has just been reopened.
    if (["superseded", "resolved"].includes((await loadNote(tx, id)).state.status)) stale.push(id);
  }
  return stale;
}

/** What `archiveStaleNotes` would do. */
export async function previewCleanup(tx: Transaction): Promise<Cleanup> {
  const stale = await staleNoteIds(tx, MAX_ARCHIVED_PER_CALL + 1);
  const archived = stale.slice(0, MAX_ARCHIVED_PER_CALL);
  return { archived, count: archived.length, truncated: stale.length > archived.length, dry_run: true };
}

export async function archiveStaleNotes(tx: Transaction, by: Author): Promise<Cleanup> {
  const cleanup = await previewCleanup(tx);
  for (const id of cleanup.archived) await updateNote(tx, by, id, { status: "archived" });
  return { ...cleanup, dry_run: false };
}
