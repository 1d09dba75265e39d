import { agentStreams, HALTED, peekAgent } from "../agents/agent_stream.ts";
import { haltStatus } from "../agents/summary.ts";
import { OPEN, reviewStreams } from "../recovery/reviews.ts";
import { reviewSummary } from "../recovery/review_views.ts";
import { resumeCommand } from "../verdicts/standing.ts";
import { snapshotTime } from "../../domain/missions/clocks.ts";
import { loadMission } from "../../domain/missions/journal.ts";
import { snapshotOf } from "../../domain/missions/snapshot.ts";
import { isoTime } from "../../platform/clock.ts";
import { commandFor, type Setup } from "../../config/setup.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";
import { findUnfinished } from "./unfinished_work.ts";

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

export async function attentionOf(tx: Transaction, setup: Setup): Promise<Attention[]> {
  const found: Attention[] = [];
  const nameOf = async (uuid: string | undefined): Promise<string> => {
    const agent = await peekAgent(tx, uuid);
    return agent ? `"${agent.state.name}"` : "an anonymous caller";
  };
  for await (const { id, state: { name, halt } } of eachStream(tx, agentStreams, HALTED)) {
    if (!halt) continue;
    const summary = `"${name}" is ${haltStatus(halt)}. ${halt.reasons.join(" ")}`;
    found.push({ kind: "paused_agent", id, summary, since: isoTime(halt.since), command: resumeCommand(setup, id) });
  }
  for await (const review of eachStream(tx, reviewStreams, OPEN)) {
    const { agent_id, phase, reason, requested_at: since } = reviewSummary(review, await tx.now(), setup);
    const summary = `The review of ${await nameOf(agent_id)} is in phase ${phase}. Its reason: ${reason}`;
    found.push({ kind: "open_review", id: review.id, summary, since, command: resumeCommand(setup, agent_id) });
  }
  for (const { kind, id, owner, since, abandoned } of await findUnfinished(tx)) {
    const by = await nameOf(owner);
    const finding = ["--outcome", "happened|did-not-happen", "--note", "how you know"];
    const [summary, command] = kind === "open_begin"
      ? [
        `Mission "${id}" has a begin by ${by} with no end. If nobody is at work on it, end it.`,
        await endCommand(tx, id, setup),
      ]
      : [
        `Operation "${id}" by ${by} ${abandoned ? "may have run, and has no result" : "may still be running"}.`,
        commandFor(setup, "operations", "resolve", ...(id.startsWith("-") ? [...finding, "--", id] : [id, ...finding])),
      ];
    found.push({ kind, id, summary, since: isoTime(since), command });
  }
  return found;
}
