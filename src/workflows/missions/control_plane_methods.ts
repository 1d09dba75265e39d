import type { Methods } from "../../adapters/headless/control_plane.ts";
import { loadMission, missionStreams, OPEN_BEGIN } from "../../domain/missions/journal.ts";
import { missionSummary } from "../../domain/missions/listing.ts";
import { listWork, withStanding, type Work } from "../../domain/missions/work_queries.ts";
import type { JsonObject } from "../../platform/json.ts";
import { VERSION } from "../../platform/program.ts";
import { readFormatVersion } from "../../store/migrations.ts";
import type { Store } from "../../store/store.ts";
import { countStreams } from "../../store/streams.ts";

/** Picked field by field, so that no objective or evidence can leave the workspace. */
function workOf(mission: Work, now: number): JsonObject {
  const { mission_id, stage, decision, revision, last_event_at, journal_digest } = missionSummary(mission, now);
  return { work_reference: mission_id, stage, decision, revision, last_event_at, journal_digest };
}

/** The control plane's view of a workspace: each mission is a Work. */
export function workMethods(store: Store): Methods {
  return {
    health: () =>
      store.read(async (tx) => ({ status: "ok", store_format: await readFormatVersion(tx.db), at: await tx.now() })),
    status: () =>
      store.read(async (tx) => ({
        version: VERSION,
        works: await countStreams(tx, missionStreams),
        open_begins: await countStreams(tx, missionStreams, OPEN_BEGIN),
      })),
    work_list: ({ limit, cursor = "" }) =>
      store.read(async (tx) => {
        // One more than the limit shows whether another page follows.
        const missions = await listWork(tx, cursor, limit + 1);
        const now = await tx.now();
        const next_cursor = missions.length > limit ? missions[limit - 1]?.id : undefined;
        return { works: missions.slice(0, limit).map((mission) => workOf(mission, now)), next_cursor };
      }),
    work_show: ({ work_reference }) =>
      store.read(async (tx) => workOf(await withStanding(tx, await loadMission(tx, work_reference)), await tx.now())),
  };
}
