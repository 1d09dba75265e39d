// A checkpoint knows a stream by its stored digests alone. An ID is text from the record, and a redaction may change it.
import * as z from "zod";
import { readBounded } from "../platform/files.ts";
import { parseJson } from "../platform/json.ts";
import { Refusal } from "../platform/refusal.ts";
import { decodeText } from "../platform/text.ts";
import { eachRow } from "../store/rows.ts";
import type { Transaction } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";
import type { Fault } from "./verification.ts";

const MAX_CHECKPOINT_BYTES = 256 * 1_048_576;

/** Enough of the first digest to find a stream again, and of the last that no other history can be made to match. */
const FIRST_DIGITS = 16;
const LAST_DIGITS = 32;

const checkpointSchema = z.object({
  packr_checkpoint: z.literal(1),
  taken_at: z.iso.datetime(),
  events: z.int(),
  /** For each stream: its first event's digest, its length, and its last event's digest. */
  streams: z.array(z.tuple([z.hex().length(FIRST_DIGITS), z.int().positive(), z.hex().length(LAST_DIGITS)])),
}).refine(({ events, streams }) => events === streams.reduce((sum, [, length]) => sum + length, 0));

export type Checkpoint = z.output<typeof checkpointSchema>;

type Head = Pick<Tables["streams"], "kind" | "id" | "length" | "digest">;

async function digestAt(tx: Transaction, { kind, id }: Head, position: number): Promise<string | undefined> {
  const row = await tx.db.selectFrom("events").select("digest")
    .where("kind", "=", kind).where("stream_id", "=", id).where("position", "=", position).executeTakeFirst();
  return row?.digest;
}

async function headsByFirstDigest(tx: Transaction): Promise<Map<string, Head>> {
  const heads = new Map<string, Head>();
  for await (const { kind, id, length, digest } of eachRow(tx, "streams")) {
    const head = { kind, id, length, digest };
    const first = await digestAt(tx, head, 0);
    if (first) heads.set(first.slice(0, FIRST_DIGITS), head);
  }
  return heads;
}

/** Call it in the transaction that has verified the record. */
export async function takeCheckpoint(tx: Transaction): Promise<Checkpoint> {
  const checkpoint: Checkpoint = {
    packr_checkpoint: 1,
    taken_at: new Date(await tx.now() * 1000).toISOString(),
    events: 0,
    streams: [],
  };
  for (const [first, { length, digest }] of await headsByFirstDigest(tx)) {
    checkpoint.streams.push([first, length, digest.slice(0, LAST_DIGITS)]);
    checkpoint.events += length;
  }
  return checkpoint;
}

export function readCheckpoint(path: string): Checkpoint {
  const bytes = readBounded(path, MAX_CHECKPOINT_BYTES, "CHECKPOINT_INVALID");
  try {
    return checkpointSchema.parse(parseJson(decodeText(bytes)));
  } catch {
    throw new Refusal("CHECKPOINT_INVALID", `${path} is not a whole checkpoint`);
  }
}

/** What the checkpoint covered and the record no longer holds. Only verifying shows that events fit their digests. */
export async function lostSince(tx: Transaction, checkpoint: Checkpoint): Promise<Fault[]> {
  const heads = await headsByFirstDigest(tx);
  const faults: Fault[] = [];
  for (const [first, length, last] of checkpoint.streams) {
    const head = heads.get(first);
    if (!head) {
      faults.push({
        table: "streams",
        problem: `a stream of ${length} events is gone; its first digest began ${first}`,
      });
      continue;
    }
    const stream = { kind: head.kind, stream_id: head.id };
    if (head.length < length) {
      faults.push({ ...stream, position: head.length, problem: `the stream ends here, and had ${length} events` });
    } else if (!(await digestAt(tx, head, length - 1))?.startsWith(last)) {
      faults.push({ ...stream, position: length - 1, problem: "the history up to here is not the one that it had" });
    }
  }
  return faults;
}
