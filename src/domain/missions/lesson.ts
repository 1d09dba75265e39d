import * as z from "zod";
import { Refusal } from "../../platform/refusal.ts";
import { jsonBytes } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { findEvents } from "../../store/streams.ts";
import { fitting, MAX_RESULT_BYTES } from "../../tools/paging.ts";
import { verificationOf, VERIFICATIONS } from "./authority.ts";
import { snapshotTime } from "./clocks.ts";
import { decide } from "./decision.ts";
import { VERIFIERS } from "./events.ts";
import { eventsAfter, eventView } from "./history.ts";
import { loadMission, missionStreams } from "./journal.ts";

const RECENT_EVENTS = 200;
const SPARE_BYTES = 1000;

export const lessonSchema = z.object({
  mission_id: z.string(),
  context: z.string(),
  checks: z.array(z.string()),
  observations: z.array(z.record(z.string(), z.unknown())),
  /** True when some observations did not fit; `missions` pages through all of them. */
  truncated: z.boolean(),
  journal_digest: z.string(),
  verification: z.enum(VERIFICATIONS),
  verified_by: z.enum(VERIFIERS),
});

export type Lesson = z.output<typeof lessonSchema>;

/** The observations that completion rests on, and as many of the latest others as fit, in journal order. */
export async function lessonOf(
  tx: Transaction,
  mission_id: string,
  context: string,
  checks: string[],
): Promise<Lesson> {
  const { state, digest } = await loadMission(tx, mission_id);
  const decided = decide(state, snapshotTime(state, undefined, await tx.now()));
  if (decided.decision !== "complete") {
    throw new Refusal("MISSION_NOT_COMPLETE", `The decision for "${mission_id}" is ${decided.decision}`, {
      decision: decided.decision,
    });
  }
  // Both lists are newest first, so that the oldest observations are the first to be left out.
  const decisiveIds = [state.facts.requested, state.facts.stage, decided.receipt].flatMap((held) => held?.id ?? []);
  const decisive = (await findEvents(tx, missionStreams, mission_id, decisiveIds)).map(eventView).reverse();
  const recent = await eventsAfter(tx, mission_id, state.revision - RECENT_EVENTS, RECENT_EVENTS);
  const others = recent.filter(({ kind, id }) => kind === "observe" && !decisiveIds.includes(id)).reverse();
  const roomBytes = MAX_RESULT_BYTES - jsonBytes([context, checks]) - SPARE_BYTES;
  const kept = fitting([...decisive, ...others], roomBytes);
  return {
    mission_id,
    context,
    checks,
    observations: kept.sort((a, b) => a.position - b.position),
    truncated: state.revision > RECENT_EVENTS || kept.length < decisive.length + others.length,
    journal_digest: digest,
    verification: verificationOf(state, decided.receipt),
    verified_by: decided.receipt.verifier,
  };
}
