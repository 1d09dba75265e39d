import * as z from "zod";
import { snapshotSchema, takeSnapshot } from "../../domain/missions/snapshot.ts";
import { jsonBytes } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { fitting, MAX_RESULT_BYTES } from "../../tools/paging.ts";
import type { Connection } from "../agents/connection.ts";
import { type Batch, recordBatch } from "./record_batch.ts";

/**
 * IDs and times take nearly a token for each byte, and a result travels twice. At this size both copies, with an
 * ordinary snapshot, stay under the 25,000 tokens that hosts accept, whatever their tokenizer.
 */
const MAX_TIMES_BYTES = 10_000;

export const recordedSchema = snapshotSchema.extend({
  replayed: z.boolean(),
  events: z.array(z.object({ id: z.string(), at: z.number() })),
  events_omitted: z.int().optional(),
});

/** Records a batch, and gives the next snapshot with as many of the events' times as fit beside it. */
export async function recordAndSnapshot(
  tx: Transaction,
  batch: Batch,
  connection: Connection,
): Promise<z.output<typeof recordedSchema>> {
  const { stream, events, replayed } = await recordBatch(tx, batch, connection);
  const snapshot = await takeSnapshot(tx, stream);
  const withoutTimes = { ...snapshot, replayed, events: [], events_omitted: events.length };
  const roomBytes = Math.min(MAX_TIMES_BYTES, MAX_RESULT_BYTES - jsonBytes(withoutTimes));
  const times = fitting(events.map(({ id, at }) => ({ id, at })), roomBytes);
  const omitted = events.length - times.length;
  return { ...snapshot, replayed, events: times, events_omitted: omitted > 0 ? omitted : undefined };
}
