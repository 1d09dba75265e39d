import type { JsonObject } from "../../platform/json.ts";
import type { Transaction } from "../../store/store.ts";
import { readEvents, type StoredEvent } from "../../store/streams.ts";
import type { LaterEvent, MissionEvent, SpokenEvent } from "./events.ts";
import { missionStreams } from "./journal.ts";

export type EventView = JsonObject & { id: string; kind: LaterEvent["kind"]; position: number };

/** An event as callers see it: without the journal's own bookkeeping. */
export function eventView({ position, event }: StoredEvent<MissionEvent>): EventView {
  const stored = event as SpokenEvent & { recorded_at?: number };
  const { batch: _batch, recorded_at: _recorded, ties: _ties, actor, ...fields } = stored;
  // The evidence names the checks and their changed tests. In full those could outgrow a page.
  const checks = "checks" in fields ? fields.checks?.map(({ name, run }) => ({ name, run })) : undefined;
  return { position, ...fields, checks, recorded_by: actor?.uuid };
}

export async function eventsAfter(tx: Transaction, id: string, revision: number, limit: number): Promise<EventView[]> {
  return (await readEvents(tx, missionStreams, id, Math.max(revision, 0) + 1, limit)).map(eventView);
}
