import { policyOf } from "../../config/policy.ts";
import type { Setup } from "../../config/setup.ts";
import { isAhead } from "../../domain/missions/clocks.ts";
import { Draft } from "../../domain/missions/draft.ts";
import type { SpokenEvent, Voice } from "../../domain/missions/events.ts";
import { appendToMission, type MissionStream } from "../../domain/missions/journal.ts";
import { attemptEventsIn } from "../../domain/missions/receipts.ts";
import { withStanding, type Work } from "../../domain/missions/work_queries.ts";
import type { Transaction } from "../../store/store.ts";
import { clockAhead } from "./clock_ahead.ts";
import { tellWorker } from "./grade_receipt.ts";

/** Appends admitted events to their mission, and tells each worker's stream what they say of its attempt. */
export async function commitEvents(
  tx: Transaction,
  stream: MissionStream,
  events: SpokenEvent[],
  setup: Setup,
): Promise<MissionStream> {
  const policy = policyOf(setup.settings.policy);
  for (const attemptEvent of attemptEventsIn(stream.state, events)) {
    await tellWorker(tx, stream.id, attemptEvent, policy);
  }
  return await appendToMission(tx, stream, events);
}

/** Commits the events that `write` drafts. `batch` is what a retry of the call is recognised by. */
export async function commitDraft(
  tx: Transaction,
  stream: MissionStream,
  { voice, setup, batch = "" }: { voice: Voice; setup: Setup; batch?: string },
  write: (draft: Draft) => void,
): Promise<Work> {
  const now = await tx.now();
  if (isAhead(stream.state, now)) throw clockAhead(stream, now, setup);
  const draft = new Draft(stream.state, voice, now, batch);
  write(draft);
  return await withStanding(tx, await commitEvents(tx, stream, draft.events, setup));
}
