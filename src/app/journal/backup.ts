import { buildFreshFile } from "../../platform/private_files.ts";
import type { Audit } from "../../store/audit.ts";
import { openSqlite } from "../../store/sqlite.ts";
import type { Store } from "../../store/store.ts";
import { copyRecord } from "./copying.ts";
import { verifyJournal } from "./verification.ts";

/** Writes a consistent copy while servers go on, and returns what verifying the copy found. */
export function backUp(store: Store, path: string): Promise<Audit> {
  return buildFreshFile(path, async (staging) => {
    const copy = await openSqlite(staging);
    try {
      await store.read((from) => copy.write((to) => copyRecord(from, to)));
      return await verifyJournal(copy);
    } finally {
      await copy.close();
    }
  });
}
