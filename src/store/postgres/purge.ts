import type pg from "pg";
import { Refusal } from "../../platform/refusal.ts";
import { untilFree } from "../store.ts";
import type { Server } from "./connection.ts";

/** Even a full vacuum keeps the old rows that some transaction of this database can still see. */
async function waitForOlderReaders(client: pg.Client): Promise<void> {
  const { rows: [{ xid }] } = await client.query("select pg_current_xact_id()::xid as xid");
  await untilFree(async () => {
    const { rows: [older] } = await client.query(
      `select pid from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()
        and greatest(age(backend_xmin), age(backend_xid)) > age($1::xid)`,
      [xid],
    );
    if (older) throw new Refusal("STORE_BUSY", `PostgreSQL's process ${older.pid} has a transaction open on old rows`);
  });
}

/** Gives every table and index of the schema new files. It cannot run in a transaction, so it has its own connection. */
export async function rewriteTables(server: Server, schema: string): Promise<void> {
  let client: pg.Client | undefined;
  try {
    client = await server.pool.acquire();
    await waitForOlderReaders(client);
    const { rows } = await client.query<{ name: string }>(
      "select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname = $1",
      [schema],
    );
    // With `analyze`, because the planner's statistics hold sample values.
    for (const { name } of rows) await client.query(`vacuum (full, analyze) ${name}`);
  } catch (error) {
    throw error instanceof Refusal ? error : server.coded(error);
  } finally {
    server.pool.close();
    if (client) server.pool.release(client, false);
  }
}
