import { type Kysely, sql } from "kysely";
import { Refusal } from "../../platform/refusal.ts";
import type { Tables } from "../tables.ts";

/** Emptying a table zeroes all its pages, and with them what earlier rows left between the present ones. */
async function rewriteTable(db: Kysely<Tables>, name: string): Promise<void> {
  await sql`create temp table kept as select * from ${sql.id("main", name)}`.execute(db);
  await sql`delete from ${sql.id("main", name)}`.execute(db);
  await sql`insert into ${sql.id("main", name)} select * from temp.kept`.execute(db);
  await sql`drop table temp.kept`.execute(db);
}

/** A page is zeroed when it is freed, so those that are free already are taken and freed again. */
async function zeroFreePages(db: Kysely<Tables>): Promise<void> {
  await sql`create table filler (zeros blob)`.execute(db);
  await sql`with recursive pages (page) as (select 0 union all select page + 1 from pages
      limit (select freelist_count + 1 from pragma_freelist_count))
    insert into filler select zeroblob((select page_size from pragma_page_size)) from pages`.execute(db);
  await sql`drop table filler`.execute(db);
}

/** Does what VACUUM would, in place. Deno allows VACUUM only to a program with every permission, which ours is not. */
export async function wipeUnusedSpace(db: Kysely<Tables>): Promise<void> {
  await sql`pragma secure_delete = on`.execute(db);
  await sql`pragma foreign_keys = off`.execute(db);
  await db.transaction().execute(async (trx) => {
    const { rows } = await sql<{ name: string }>`select name from sqlite_schema
      where type = 'table' and rootpage > 0 and name not like 'sqlite%'`.execute(trx);
    for (const { name } of rows) await rewriteTable(trx, name);
    await zeroFreePages(trx);
  });
}

/** The log holds earlier versions of pages until it is cut to nothing, which a reader in mid-transaction prevents. */
export async function emptyLog(db: Kysely<Tables>): Promise<void> {
  const { rows: [checkpoint] } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db);
  if (checkpoint?.busy === 0) return;
  throw new Refusal("STORE_BUSY", "Another process is reading the store, so its log still holds old text");
}
