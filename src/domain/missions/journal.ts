import { canonicalJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream, type Stream, type StreamKind } from "../../store/streams.ts";
import type { Mission } from "./definition.ts";
import type { MissionEvent } from "./events.ts";
import { evolve } from "./fold.ts";
import type { MissionState } from "./state.ts";
import { indexWork, movesInIndex, relinkWork } from "./work_index.ts";

export type MissionStream = Stream<MissionState>;

/** The label of a mission with an attempt that has not ended. */
export const OPEN_BEGIN = "open_begin";

export const missionStreams: StreamKind<MissionState, MissionEvent> = {
  name: "mission",
  version: 3,
  evolve,
  eventId: (event) => event.kind === "create" ? undefined : event.id,
  attention: (state) => state.open_begin && OPEN_BEGIN,
};

export async function loadMission(tx: Transaction, id: string): Promise<MissionStream> {
  const stream = await loadStream(tx, missionStreams, id);
  if (!stream) throw new Refusal("MISSION_NOT_FOUND", `There is no mission "${id}"`);
  return stream;
}

/** The one way to write to a mission, which keeps the index of work true. Given an ID, it starts that mission. */
export async function appendToMission(
  tx: Transaction,
  to: MissionStream | string,
  events: readonly MissionEvent[],
): Promise<MissionStream> {
  const stream = await appendEvents(tx, missionStreams, to, events);
  const isRelinked = typeof to !== "string" && to.state.task?.after !== stream.state.task?.after;
  if (isRelinked) await relinkWork(tx, stream);
  if (typeof to === "string" || isRelinked || movesInIndex(to.state, stream.state)) await indexWork(tx, stream);
  return stream;
}

export async function createMission(tx: Transaction, id: string, mission: Mission): Promise<MissionStream> {
  const existing = await loadStream(tx, missionStreams, id);
  if (!existing) return await appendToMission(tx, id, [{ kind: "create", mission }]);
  if (canonicalJson(existing.state.mission) === canonicalJson(mission)) return existing;
  throw new Refusal("MISSION_ID_CONFLICT", `Mission "${id}" exists with another definition`);
}
