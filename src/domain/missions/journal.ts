import { canonicalJson, digestOfJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, findEvents, loadStream, type Stream, type StreamKind } from "../../store/streams.ts";
import { admitBatch } from "./admission.ts";
import type { Mission } from "./definition.ts";
import type { MissionEvent, RecordedEvent } from "./events.ts";
import { type MissionLinks, receiptsIn } from "./links.ts";
import { evolve, type MissionState } from "./state.ts";
import type { SubmittedEvent } from "./submitted_events.ts";

export type MissionStream = Stream<MissionState>;

export const OPEN_BEGIN = "open_begin";

export const missionStreams: StreamKind<MissionState, MissionEvent> = {
  name: "mission",
  evolve,
  eventId: (event) => event.kind === "create" ? undefined : event.id,
  attention: (state) => state.open_begin && OPEN_BEGIN,
};

export async function loadMission(tx: Transaction, id: string): Promise<MissionStream> {
  const stream = await loadStream(tx, missionStreams, id);
  if (!stream) throw new Refusal("MISSION_NOT_FOUND", `There is no mission "${id}"`);
  return stream;
}

export async function createMission(tx: Transaction, id: string, mission: Mission): Promise<MissionStream> {
  const existing = await loadStream(tx, missionStreams, id);
  if (!existing) return await appendEvents(tx, missionStreams, id, [{ kind: "create", mission }]);
  if (canonicalJson(existing.state.mission) === canonicalJson(mission)) return existing;
  throw new Refusal("MISSION_ID_CONFLICT", `Mission "${id}" exists with another definition`);
}

export interface Batch extends Proof {
  mission_id: string;
  revision: number;
  events: SubmittedEvent[];
}

export interface Committed {
  stream: MissionStream;
  events: RecordedEvent[];
  replayed: boolean;
}

function idConflict(id: string, where: string): Refusal {
  return new Refusal("EVENT_ID_CONFLICT", `Event ID "${id}" is already used ${where}`, { event_id: id });
}

export async function recordBatch(
  tx: Transaction,
  { mission_id, revision, events, ...proof }: Batch,
  links: MissionLinks,
): Promise<Committed> {
  const stream = await loadMission(tx, mission_id);
  const actor = await links.actorOf(tx, proof);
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
  for (const { kind } of events) if (kind === "begin") await links.permit(tx, actor, kind);
  const admitted = admitBatch(stream.state, events, { now: await tx.now(), batch, actor });
  for (const receipt of receiptsIn(mission_id, stream.state, admitted)) await links.grade(tx, receipt);
  return { stream: await appendEvents(tx, missionStreams, stream, admitted), events: admitted, replayed: false };
}
