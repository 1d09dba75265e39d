// The keys of the digests by which guarded calls' words are stored. They are in no event, so in no export, and a short
// secret among those words cannot be guessed from one.
import type { Transaction } from "./store.ts";
import type { Tables } from "./tables.ts";

export type WordKey = Tables["word_keys"];

/** By ID. Each machine of a fleet has its own. */
export async function wordKeys(tx: Transaction): Promise<Map<string, string>> {
  const rows = await tx.db.selectFrom("word_keys").selectAll().execute();
  return new Map(rows.map(({ id, secret }) => [id, secret]));
}

export async function keepWordKey(tx: Transaction, key: WordKey): Promise<void> {
  await tx.db.insertInto("word_keys").values(key).onConflict((conflict) => conflict.doNothing()).execute();
}
