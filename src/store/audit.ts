import { canonicalJson } from "../platform/digest.ts";
import { parseJson } from "../platform/json.ts";
import { type AnyStreamKind, foldedColumns, hasSameLookups } from "./fold.ts";
import { checkChain, type Damage, replayStream } from "./replay.ts";
import { eachRow } from "./rows.ts";
import type { Transaction } from "./store.ts";
import type { Tables } from "./tables.ts";

export interface DamagedStream extends Damage {
  kind: string;
  stream_id: string;
}

export interface Audit {
  streams: number;
  events: number;
  /** The first damage in each stream that has any. */
  faults: DamagedStream[];
}

function holdsState(row: Tables["streams"], kind: AnyStreamKind, state: unknown): boolean {
  const expected = foldedColumns(kind, state);
  if (!hasSameLookups(row, expected)) return false;
  // Comparing the text is quick, but equal states may list their keys in different orders.
  return expected.state === row.state || canonicalJson(state) === canonicalJson(parseJson(row.state));
}

async function firstDamage(tx: Transaction, kind: AnyStreamKind, row: Tables["streams"]): Promise<Damage | undefined> {
  // A later release may have stored events that this one's fold does not know.
  if (row.fold_version > kind.version) return await checkChain(tx, kind.name, row);
  const replay = await replayStream(tx, kind, row);
  if (replay.damage) return replay.damage;
  // The state that an earlier fold stored is never used, so it need not agree with this one's.
  if (row.fold_version < kind.version || holdsState(row, kind, replay.state)) return undefined;
  return { position: row.length - 1, problem: "the stored state is not the one that the events give" };
}

/** Replaying a stream reads only as far as its head, so events past it are looked for separately. */
async function eventPastHead(tx: Transaction, { kind, id, length }: Tables["streams"]): Promise<Damage | undefined> {
  const event = await tx.db.selectFrom("events").select("position")
    .where("kind", "=", kind).where("stream_id", "=", id).where("position", ">=", length)
    .orderBy("position", "desc").limit(1).executeTakeFirst();
  return event && { position: event.position, problem: "the stream's head is not its last event" };
}

async function headlessStreams(tx: Transaction): Promise<DamagedStream[]> {
  const streams = await tx.db.selectFrom("events")
    .leftJoin("streams", (join) => join.onRef("streams.kind", "=", "events.kind").onRef("id", "=", "stream_id"))
    .where("streams.id", "is", null)
    .select(["events.kind", "stream_id"]).distinct().execute();
  return streams.map((stream) => ({ ...stream, position: 0, problem: "the stream's head is missing" }));
}

const UNKNOWN_KIND: Damage = { position: 0, problem: "this kind of stream is unknown" };

/** Replays every stream, and compares each digest and each stored state with what the events give. */
export async function audit(tx: Transaction, kinds: readonly AnyStreamKind[]): Promise<Audit> {
  const result: Audit = { streams: 0, events: 0, faults: [] };
  for await (const row of eachRow(tx, "streams")) {
    const kind = kinds.find(({ name }) => name === row.kind);
    const damage = kind ? await firstDamage(tx, kind, row) ?? await eventPastHead(tx, row) : UNKNOWN_KIND;
    if (damage) result.faults.push({ kind: row.kind, stream_id: row.id, ...damage });
    result.streams++;
    result.events += row.length;
  }
  result.faults = result.faults.concat(await headlessStreams(tx));
  return result;
}
