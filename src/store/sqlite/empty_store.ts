import { DatabaseSync } from "node:sqlite";
import { Kysely } from "kysely";
import { unixSeconds } from "../../platform/clock.ts";
import type { Refusal } from "../../platform/refusal.ts";
import { migrate } from "../migrations.ts";
import type { Store } from "../store.ts";
import type { Tables } from "../tables.ts";
import { sqliteDialect } from "./driver.ts";
import { ENGINE } from "./store.ts";

/** Stands in where there is no record, so that a command can read nothing without leaving a store behind. */
export async function emptyStore(onWrite: Refusal): Promise<Store> {
  const db = new Kysely<Tables>({ dialect: sqliteDialect(new DatabaseSync(":memory:")) });
  await migrate(db, ENGINE);
  const tx = {
    db,
    ...ENGINE,
    lock: () => Promise.resolve(),
    now: () => Promise.resolve(unixSeconds()),
  };
  const refuse = (): Promise<never> => Promise.reject(onWrite);
  return { read: (work) => work(tx), write: refuse, purge: refuse, close: () => db.destroy() };
}
