import { type Kysely, sql } from "kysely";
import type { Tables } from "../tables.ts";
import type { IndexEntry } from "../text_index.ts";

interface Held {
  number: number;
  terms: string | null;
  /** The number of terms that ranking goes by, in hexadecimal. */
  size: string | null;
}

/** A count as FTS5 stores it: seven bits to a byte, the highest first, and the top bit set in all but the last. */
function varintHex(count: number): string {
  const bytes = [count & 0x7f];
  for (let rest = count >> 7; rest > 0; rest >>= 7) bytes.unshift(rest & 0x7f | 0x80);
  return Uint8Array.from(bytes).toHex().toUpperCase();
}

/** The index keeps no text, so each note's terms are read back from it into a table of this connection's own. */
async function readBack(db: Kysely<Tables>): Promise<void> {
  await sql`create virtual table temp.term_places using fts5vocab(main, note_terms, instance)`.execute(db);
  await sql`create table temp.held (number integer primary key, terms text, size text)`.execute(db);
  await sql`insert into held (number, terms)
    select doc, group_concat(term, ' ' order by offset) from term_places group by doc`.execute(db);
  await sql`insert into held (number, size) select id, hex(sz) from note_terms_docsize where true
    on conflict do update set size = excluded.size`.execute(db);
  await sql`drop table temp.term_places`.execute(db);
}

export async function differing(db: Kysely<Tables>, expected: AsyncIterable<IndexEntry[]>): Promise<number[]> {
  await readBack(db);
  const numbers: number[] = [];
  for await (const entries of expected) {
    const asked = JSON.stringify(entries.map(({ number }) => number));
    const { rows } = await sql<
      Held
    >`delete from held where number in (select value from json_each(${asked})) returning *`
      .execute(db);
    const heldByNumber = new Map(rows.map((row) => [row.number, row]));
    for (const { number, terms } of entries) {
      const held = heldByNumber.get(number);
      if ((held?.terms ?? "") !== terms.join(" ") || held?.size !== varintHex(terms.length)) numbers.push(number);
    }
  }
  const { rows: unexpected } = await sql<Held>`select number from held`.execute(db);
  await sql`drop table temp.held`.execute(db);
  return [...numbers, ...unexpected.map(({ number }) => number)];
}
