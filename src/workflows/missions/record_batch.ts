import { admitBatch } from "../../domain/missions/admission.ts";
import { isAhead } from "../../domain/missions/clocks.ts";
import type { RecordedEvent } from "../../domain/missions/events.ts";
import { loadMission, type MissionStream, missionStreams } from "../../domain/missions/journal.ts";
import type { SubmittedEvent } from "../../domain/missions/submitted_events.ts";
import { isHeldBack } from "../../domain/missions/work_queries.ts";
import { digestOfJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Transaction } from "../../store/store.ts";
import { findEvents } from "../../store/streams.ts";
import { type Connection, speakerOf } from "../agents/connection.ts";
import { permitWork } from "../recovery/permit_work.ts";
import { clockAhead } from "./clock_ahead.ts";
import { commitEvents } from "./commit_events.ts";

export interface Batch extends Proof {
  mission_id: string;
  revision: number;
  events: SubmittedEvent[];
}

export interface RecordedBatch {
  stream: MissionStream;
  events: RecordedEvent[];
  replayed: boolean;
}

function idConflict(id: string, where: string): Refusal {
  return new Refusal("EVENT_ID_CONFLICT", `Event ID "${id}" is already used ${where}`, { event_id: id });
}

/** Appends a batch whole or not at all. The identical batch again is a retry, and writes nothing. */
export async function recordBatch(
  tx: Transaction,
  { mission_id, revision, events, ...proof }: Batch,
  connection: Connection,
): Promise<RecordedBatch> {
  const stream = await loadMission(tx, mission_id);
  const { voice } = await speakerOf(tx, proof, connection);
  const ids = events.map(({ id }) => id);
  const batch = digestOfJson({ revision, events });

  const known = (await findEvents(tx, missionStreams, mission_id, ids)).map(({ event }) => event as RecordedEvent);
  if (known[0]?.batch === batch) return { stream, events: known, replayed: true };
  if (known[0]) throw idConflict(known[0].id, "by another batch");
  const repeated = ids.find((id, index) => ids.indexOf(id) < index);
  if (repeated !== undefined) throw idConflict(repeated, "earlier in this batch");

  const current = stream.state.revision;
  if (revision !== current) {
    throw new Refusal("STALE_REVISION", `The mission is at revision ${current}, not ${revision}`, {
      current_revision: current,
    });
  }
  for (const { kind } of events) if (kind === "begin") await permitWork(tx, voice.actor?.uuid, kind, connection);
  const now = await tx.now();
  if (isAhead(stream.state, now)) throw clockAhead(stream, now, connection.setup, ids[0]);
  const admitted = admitBatch(stream.state, events, { ...voice, now, batch, isHeldBack: await isHeldBack(tx, stream) });
  return { stream: await commitEvents(tx, stream, admitted, connection.setup), events: admitted, replayed: false };
}
