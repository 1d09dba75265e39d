import { commandFor, commandOn, type Setup } from "../../config/setup.ts";
import { haltStatus } from "../../domain/governance/recovery.ts";
import { OPEN_REVIEW, reviewStreams } from "../../domain/governance/review_stream.ts";
import { snapshotTime } from "../../domain/missions/clocks.ts";
import { loadMission } from "../../domain/missions/journal.ts";
import { snapshotOf } from "../../domain/missions/snapshot.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";
import { agentStreams, HALTED, peekAgent } from "../agents/agent_stream.ts";
import { reviewSummary } from "../recovery/review_views.ts";
import { resumeCommand } from "../verdicts/standing.ts";
import { findUnfinishedWork, type UnfinishedWork } from "./unfinished_work.ts";

/** Something that needs a person, with the command that settles it. */
export interface Attention {
  kind: "paused_agent" | "open_review" | "open_begin" | "uncertain_operation";
  id: string;
  summary: string;
  since: string;
  command: string;
}

/** It ends the begin as unknown, so the agent must look at the stage before it acts again. */
async function endCommand(tx: Transaction, mission_id: string, setup: Setup): Promise<string> {
  const mission = await loadMission(tx, mission_id);
  const { revision, suggested_events: [end] } = snapshotOf(
    mission,
    snapshotTime(mission.state, undefined, await tx.now()),
  );
  const event = { ...end, outcome: "unknown", evidence: "Ended by the operator", duration_seconds: 0 };
  return commandFor(setup, "call", "record", JSON.stringify({ mission_id, revision, events: [event] }));
}

async function quotedName(tx: Transaction, uuid: string | undefined): Promise<string> {
  const agent = await peekAgent(tx, uuid);
  return agent ? `"${agent.state.name}"` : "an anonymous caller";
}

function resolveCommand(setup: Setup, reference: string): string {
  const finding = ["--outcome", "happened|did-not-happen", "--note", "how you know"];
  return commandOn(setup, ["operations", "resolve"], reference, finding);
}

async function attentionForWork(tx: Transaction, work: UnfinishedWork, setup: Setup): Promise<Attention> {
  const { kind, id, owner, abandoned } = work;
  const by = await quotedName(tx, owner);
  const since = isoTime(work.since);
  if (kind === "open_begin") {
    const summary = `Mission "${id}" has a begin by ${by} with no end. If nobody is at work on it, end it.`;
    return { kind, id, summary, since, command: await endCommand(tx, id, setup) };
  }
  const summary = `Operation "${id}" by ${by} ${
    abandoned ? "may have run, and has no result" : "may still be running"
  }.`;
  return { kind, id, summary, since, command: resolveCommand(setup, id) };
}

export async function attentionOf(tx: Transaction, setup: Setup): Promise<Attention[]> {
  const found: Attention[] = [];
  for await (const { id, state: { name, halt } } of eachStream(tx, agentStreams, HALTED)) {
    if (!halt) continue;
    const summary = `"${name}" is ${haltStatus(halt)}. ${halt.reasons.join(" ")}`;
    found.push({ kind: "paused_agent", id, summary, since: isoTime(halt.since), command: resumeCommand(setup, id) });
  }
  for await (const review of eachStream(tx, reviewStreams, OPEN_REVIEW)) {
    const { agent_id, phase, reason, requested_at: since } = reviewSummary(review, await tx.now(), setup);
    const summary = `The review of ${await quotedName(tx, agent_id)} is in phase ${phase}. Its reason: ${reason}`;
    found.push({ kind: "open_review", id: review.id, summary, since, command: resumeCommand(setup, agent_id) });
  }
  for (const work of await findUnfinishedWork(tx)) found.push(await attentionForWork(tx, work, setup));
  return found;
}
