import { keepsOwnClock, snapshotTime } from "../../domain/missions/clocks.ts";
import { decide } from "../../domain/missions/decision.ts";
import type { LaterEvent } from "../../domain/missions/events.ts";
import { type MissionStream, missionStreams } from "../../domain/missions/journal.ts";
import { snapshotOf } from "../../domain/missions/snapshot.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream, readEvents } from "../../store/streams.ts";
import type { Excerpt, MissionReport, TimelineEntry } from "../model.ts";
import { agentLabelOf } from "./agent_label.ts";
import { mapExcerpt, urgentThenLatest } from "./excerpts.ts";

const MAX_MISSIONS = 30;
const MAX_EVENTS = 30;

const FACT_TITLES = { requested: "Requested", stage: "Stage", budget: "Budget" };

function describeEvent(event: LaterEvent): Pick<TimelineEntry, "title" | "status" | "text"> {
  if (event.kind === "clock_accepted") return { title: "A person corrected the clock", text: event.note };
  if (event.kind === "note") return { title: "Note", text: event.text };
  if (event.kind === "cancel") return { title: "A person cancelled it", text: event.note };
  if (event.kind === "amend") return { title: "A person amended it", text: event.title ?? event.details };
  if (event.kind === "begin") return { title: `Began ${event.action}` };
  if (event.kind === "end") return { title: "Ended", status: event.outcome, text: event.evidence };
  const { fact, value, source, evidence: text } = event;
  if (fact === "receipt") return { title: `Receipt from ${source}`, status: String(value), text };
  return { title: `${FACT_TITLES[fact]}: ${value} (${source})`, text };
}

async function missionReport(tx: Transaction, stream: MissionStream, now: number): Promise<MissionReport> {
  const { id, state } = stream;
  const { decision, reason, verification, budget } = snapshotOf(stream, snapshotTime(state, undefined, now));
  const latest = await readEvents(tx, missionStreams, id, Math.max(1, stream.length - MAX_EVENTS), MAX_EVENTS);
  const events = { items: latest.map(({ event }) => event as LaterEvent), total: state.revision };
  const timeline = await mapExcerpt(events, async (event) => ({
    at: keepsOwnClock(state) ? event.at : isoTime(event.at),
    ...describeEvent(event),
    by: await agentLabelOf(tx, "actor" in event ? event.actor?.uuid : undefined),
  }));
  const { objective, stages } = state.mission;
  const stage = state.facts.stage && String(state.facts.stage.value);
  return { id, objective, stages, stage, decision, reason, verification, budget, timeline };
}

export async function missionReports(tx: Transaction, now: number): Promise<Excerpt<MissionReport>> {
  const chosen = await urgentThenLatest(
    eachStream(tx, missionStreams),
    MAX_MISSIONS,
    ({ state }) => state.last_at ?? 0,
    ({ state }) => decide(state, snapshotTime(state, undefined, now)).decision !== "complete",
  );
  return await mapExcerpt(chosen, (stream) => missionReport(tx, stream, now));
}
