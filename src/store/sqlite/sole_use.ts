import type { DatabaseSync } from "node:sqlite";
import { Kysely } from "kysely";
import { sleep, unixSeconds } from "../../platform/clock.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../store.ts";
import type { Tables } from "../tables.ts";
import { sqliteDialect } from "./driver.ts";
import { openFound } from "./file_watch.ts";
import { coded, ENGINE } from "./store.ts";

/** A second in all: longer than a hook keeps the store open. */
const ATTEMPTS = 20;
const PAUSE_MS = 50;

/** Undefined while another process has the file open, even an idle one. */
function openAlone(path: string): DatabaseSync | undefined {
  const database = openFound(path, Deno.statSync(path));
  try {
    // Prepared, because an error from `exec` carries no result code.
    for (const statement of ["PRAGMA locking_mode = EXCLUSIVE", "BEGIN EXCLUSIVE", "COMMIT"]) {
      database.prepare(statement).all();
    }
  } catch (error) {
    const refusal = coded(error, path);
    // Any other failure is damage, which each later query meets for itself.
    if (!(refusal instanceof Refusal && refusal.code === "STORE_BUSY")) return database;
    database.close();
    return undefined;
  }
  return database;
}

/** Reads a file that may be damaged or of any format, while no other process can open it. */
export async function readAlone<Result>(path: string, read: (tx: Transaction) => Promise<Result>): Promise<Result> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    using database = openAlone(path);
    if (database) {
      const db = new Kysely<Tables>({ dialect: sqliteDialect(database) });
      return await read({ ...ENGINE, db, lock: () => Promise.resolve(), now: () => Promise.resolve(unixSeconds()) });
    }
    await sleep(PAUSE_MS);
  }
  throw new Refusal("STORE_BUSY", `Another process has ${path} open`, {
    next_action:
      "Stop the workspace's servers, by closing the hosts that started them, and try again. Nothing was changed.",
  });
}
