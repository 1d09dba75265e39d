import * as z from "zod";
import { clip, jsonBytes } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { cursorNumber, MAX_RESULT_BYTES, page, PAGE_QUERY_ROWS } from "../../tools/paging.ts";
import { snapshotTime } from "./clocks.ts";
import { decide, DECISIONS } from "./decision.ts";
import { missionShape } from "./definition.ts";
import { VERIFIERS } from "./events.ts";
import { eventsAfter } from "./history.ts";
import { loadMission } from "./journal.ts";
import { titleOf } from "./state.ts";
import { listWork, withStanding, type Work } from "./work_queries.ts";
import { WORK_STATES, type WorkState } from "./work_state.ts";

const summarySchema = z.object({
  mission_id: z.string(),
  objective: z.string(),
  stage: z.string().nullable(),
  decision: z.enum(DECISIONS),
  state: z.enum(WORK_STATES),
  verified_by: z.enum(VERIFIERS).optional(),
  revision: z.int(),
  last_event_at: z.number().nullable(),
  journal_digest: z.string(),
});

export const listingSchema = z.object({
  missions: z.array(summarySchema),
  mission: missionShape.optional(),
  events: z.array(z.record(z.string(), z.unknown())).optional(),
  next_cursor: z.string().optional(),
});

export type MissionSummary = z.output<typeof summarySchema>;
type Listing = z.output<typeof listingSchema>;

export function missionSummary({ id, digest, state, standing }: Work, now: number): MissionSummary {
  return {
    mission_id: id,
    objective: clip(titleOf(state), 200),
    stage: state.facts.stage ? String(state.facts.stage.value) : null,
    decision:
      decide(state, snapshotTime(state, undefined, now), Boolean(state.task) && standing.state === "waiting").decision,
    state: standing.state,
    verified_by: standing.verified_by,
    revision: state.revision,
    last_event_at: state.last_at ?? null,
    journal_digest: digest,
  };
}

export async function listMissions(tx: Transaction, cursor: string | undefined, state?: WorkState): Promise<Listing> {
  const streams = await listWork(tx, cursor ?? "", PAGE_QUERY_ROWS, state);
  const now = await tx.now();
  const { items, next_cursor } = page(streams.map((stream) => missionSummary(stream, now)), (last) => last.mission_id);
  return { missions: items, next_cursor };
}

/** The first page also carries the definition, which an agent that resumes a mission has not seen. */
export async function listEvents(tx: Transaction, id: string, cursor: string | undefined): Promise<Listing> {
  const afterRevision = cursorNumber(cursor);
  const stream = await loadMission(tx, id);
  const missions = [missionSummary(await withStanding(tx, stream), await tx.now())];
  const events = await eventsAfter(tx, id, afterRevision, PAGE_QUERY_ROWS);
  const { items, next_cursor } = page(events, (last) => String(last.position));
  const mission = cursor === undefined ? stream.state.mission : undefined;
  const listing = { missions, mission, events: items, next_cursor };
  if (jsonBytes(listing) <= MAX_RESULT_BYTES) return listing;
  // A large definition fills the first page, so the events start on the next.
  return { missions, mission, events: [], next_cursor: "0" };
}
