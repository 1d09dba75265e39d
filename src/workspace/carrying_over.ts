// A backup knows nothing of later operations, so they are carried into it from the store that it replaces. That store
// may be damaged anywhere: every read of it may fail, and what could not be read is reported.
import { sql } from "kysely";
import type { OperationEvent } from "../domain/operations/events.ts";
import type { OperationState } from "../domain/operations/fold.ts";
import { operationStreams } from "../domain/operations/journal.ts";
import { findRedactionEvent, type RedactionEvent, REDACTIONS_ID, redactionStreams } from "../store/redactions.ts";
import { checkChain } from "../store/replay.ts";
import { eventRowsOf } from "../store/rows.ts";
import type { Transaction } from "../store/store.ts";
import { appendEvents, loadStream, readEvents } from "../store/streams.ts";
import type { Tables } from "../store/tables.ts";
import { keepWordKey, wordKeys } from "../store/word_keys.ts";

export interface CarriedOver {
  /** The references that the backup lacked, or had fewer events of. */
  carried: string[];
  /** Those that were seen, could not be read, and are not in the backup. */
  unreadable: string[];
  /** Those that the backup has with other events. */
  conflicting: string[];
  /** False if there may be references that were not even seen. */
  all_listed: boolean;
  redactions_undone: number;
}

export function nothingCarried(): CarriedOver {
  return { carried: [], unreadable: [], conflicting: [], all_listed: false, redactions_undone: 0 };
}

/** Returns whether the reading got to its end. */
function tryReading(read: () => Promise<unknown>): Promise<boolean> {
  return read().then(() => true, () => false);
}

/** Each reference is in two tables. Both are walked from each end, so that a bad page hides as little as it can. */
async function listReferences(tx: Transaction): Promise<{ refs: Set<string>; isWhole: boolean }> {
  const refs = new Set<string>();
  const walk = (table: string, column: string, direction: "asc" | "desc"): Promise<boolean> =>
    tryReading(async () => {
      const ref = sql.ref(column);
      let beyondLast = sql``;
      const seen = new Set<string>();
      while (true) {
        const { rows: [row] } = await sql<{ ref: string }>`select ${ref} as ref from ${sql.table(table)}
          where kind = ${operationStreams.name} ${beyondLast} order by ${ref} ${sql.raw(direction)} limit 1`
          .execute(tx.db);
        if (!row) return;
        if (seen.has(row.ref)) throw new Error("The index is out of order");
        seen.add(row.ref);
        refs.add(row.ref);
        beyondLast = sql`and ${ref} ${sql.raw(direction === "asc" ? ">" : "<")} ${row.ref}`;
      }
    });
  let isWhole = true;
  for (const [table, column] of [["streams", "id"], ["events", "stream_id"]] as const) {
    if (await walk(table, column, "asc")) continue;
    isWhole = false;
    await walk(table, column, "desc");
  }
  return { refs, isWhole };
}

/** The events from the first up to any damage. The stream's row is not asked for, since it may be what is damaged. */
async function intactEvents(tx: Transaction, ref: string): Promise<Tables["events"][]> {
  const rows: Tables["events"][] = [];
  const endless = { id: ref, length: Infinity, digest: "" };
  await tryReading(() => checkChain(tx, operationStreams.name, endless, (row) => void rows.push(row)));
  return rows;
}

/** The stored state repeats the reservation. No digest vouches for it, so no result is taken from there. */
async function reservationInState(tx: Transaction, ref: string): Promise<OperationEvent[]> {
  const events: OperationEvent[] = [];
  await tryReading(async () => {
    const { state } = await tx.db.selectFrom("streams").select("state")
      .where("kind", "=", operationStreams.name).where("id", "=", ref).executeTakeFirstOrThrow();
    const { reserved } = JSON.parse(state) as OperationState;
    const isWhole = typeof reserved.tool === "string" && typeof reserved.identity === "string" &&
      typeof reserved.at === "number" && typeof reserved.request === "object";
    if (isWhole) events.push({ kind: "reserved", ...reserved });
  });
  return events;
}

type Outcome = "carried" | "unreadable" | "conflicting" | "known";

async function carryOperation(from: Transaction, to: Transaction, ref: string): Promise<Outcome> {
  const rows = await intactEvents(from, ref);
  const events = rows.map(({ body }) => JSON.parse(body) as OperationEvent);
  const known = await loadStream(to, operationStreams, ref);
  if (!known) {
    const readable = events.length > 0 ? events : await reservationInState(from, ref);
    if (readable.length === 0) return "unreadable";
    await appendEvents(to, operationStreams, ref, readable);
    return "carried";
  }
  const lastShared = rows[Math.min(rows.length, known.length) - 1];
  if (!lastShared) return "known";
  const [inBackup] = await readEvents(to, operationStreams, ref, lastShared.position, 1);
  if (inBackup?.digest !== lastShared.digest) return "conflicting";
  if (rows.length <= known.length) return "known";
  await appendEvents(to, operationStreams, known, events.slice(known.length));
  return "carried";
}

/**
 * Returns how many redactions the backup lacks. An operation that one of them renamed must still be found by the
 * reference that its caller knows, so the renaming is carried over with it.
 */
async function compareRedactions(from: Transaction, to: Transaction, carried: Set<string>): Promise<number> {
  const inBackup = new Set(
    await Array.fromAsync(eventRowsOf(to, redactionStreams.name, REDACTIONS_ID), ({ digest }) => digest),
  );
  const lacking: RedactionEvent[] = [];
  await tryReading(async () => {
    for await (const { digest, body } of eventRowsOf(from, redactionStreams.name, REDACTIONS_ID)) {
      if (!inBackup.has(digest)) lacking.push(JSON.parse(body) as RedactionEvent);
    }
  });
  for (const event of lacking) {
    if (event.kind !== "renamed" || !carried.has(event.id) || await findRedactionEvent(to, event.former)) continue;
    await appendEvents(to, redactionStreams, await loadStream(to, redactionStreams, REDACTIONS_ID) ?? REDACTIONS_ID, [
      event,
    ]);
  }
  return lacking.filter(({ kind }) => kind === "redacted").length;
}

/** Appends to the backup's copy, in `to`, each operation event that only `from` has. */
export async function carryOver(from: Transaction, to: Transaction): Promise<CarriedOver> {
  const { refs, isWhole } = await listReferences(from);
  const result = { ...nothingCarried(), all_listed: isWhole };
  for (const ref of refs) {
    const outcome = await carryOperation(from, to, ref);
    if (outcome !== "known") result[outcome].push(ref);
  }
  // Without its key, a guarded call that is carried over would stand in the way of every other.
  const keys = await wordKeys(from).catch(() => []);
  for (const [id, secret] of keys) await keepWordKey(to, { id, secret });
  result.redactions_undone = await compareRedactions(from, to, new Set(result.carried));
  return result;
}
