import { Kysely, sql } from "kysely";
import { sha256 } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Engine } from "../engine.ts";
import { FORMAT_VERSION, migrate, readFormatVersion, unlessNewer } from "../migrations.ts";
import { untilFree } from "../retry.ts";
import type { Store, Transaction, Work } from "../store.ts";
import type { Tables } from "../tables.ts";
import { serverAt } from "./connection.ts";
import { postgresDialect } from "./driver.ts";
import { postgresTextIndex } from "./text_index.ts";

const ENGINE: Engine = { keyType: sql`text collate "C"`, textIndex: postgresTextIndex };

/** Readable, safe without quotes, and different for every ID. */
function schemaOf(workspaceId: string): string {
  const readable = workspaceId.toLowerCase().replace(/[^a-z0-9]+/g, "_").slice(0, 32);
  return `packr_${readable}_${sha256(workspaceId).slice(0, 16)}`;
}

function transactionOn(db: Kysely<Tables>, schema: string, writes: boolean): Transaction {
  const held = new Set<string>();
  return {
    db,
    textIndex: ENGINE.textIndex,
    // Advisory, because a stream that does not exist yet has no row to lock.
    async lock(kind, id) {
      const key = `${schema}\n${kind}\n${id}`;
      if (!writes || held.has(key)) return;
      await sql`select pg_advisory_xact_lock(hashtextextended(${key}, 0))`.execute(db);
      held.add(key);
    },
    async now() {
      const { rows } = await sql<{ ms: number }>`select (extract(epoch from clock_timestamp()) * 1000)::bigint as ms`
        .execute(db);
      return (rows[0] as { ms: number }).ms / 1000;
    },
  };
}

/** Writes nothing, so that a newer store is refused untouched. */
async function formatOf({ db }: Transaction): Promise<number> {
  const { rows: [found] } = await sql<{ migrated: boolean; encoding: string }>`select
    to_regclass('migrations') is not null as migrated, current_setting('server_encoding') as encoding`.execute(db);
  if (found?.encoding !== "UTF8") {
    throw new Refusal("STORE_UNAVAILABLE", `The database's encoding is ${found?.encoding}; create it with UTF8`);
  }
  return found.migrated ? await readFormatVersion(db) : 0;
}

export async function openPostgres(url: string, workspaceId: string): Promise<Store> {
  const schema = schemaOf(workspaceId);
  const db = new Kysely<Tables>({ dialect: postgresDialect(serverAt(url), schema) });
  const transact = <Result>(mode: "read only" | "read write", work: Work<Result>): Promise<Result> =>
    untilFree(() =>
      db.transaction().setAccessMode(mode).execute((trx) => work(transactionOn(trx, schema, mode === "read write")))
    );
  const store: Store = {
    read: (work) => transact("read only", work),
    write: (work) => transact("read write", unlessNewer(work)),
    close: () => db.destroy(),
  };
  try {
    if (await store.read(formatOf) === FORMAT_VERSION) return store;
    await transact("read write", async (tx) => {
      await tx.lock("migrations", "");
      await tx.db.schema.createSchema(schema).ifNotExists().execute();
      await migrate(tx.db, ENGINE);
    });
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
