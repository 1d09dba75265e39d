// All that needs a person, for `status` and the report alike.
import { launchFor, launchOn, type Setup } from "../../config/setup.ts";
import { haltStatus } from "../../domain/governance/verdict.ts";
import { OPEN_REVIEW, reviewStreams } from "../../domain/governance/review_stream.ts";
import { FINDINGS } from "../../domain/operations/events.ts";
import { operationStreams, UNCERTAIN } from "../../domain/operations/journal.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Transaction } from "../../store/store.ts";
import { countStreams, eachStream } from "../../store/streams.ts";
import { quotedName } from "../agents/agent_names.ts";
import { agentStreams, HALTED } from "../agents/agent_stream.ts";
import { resolveCommand } from "../once/denials.ts";
import { PHASES_IN_WORDS, reviewSummary } from "../recovery/review_views.ts";
import { type Attention, type AttentionSource, type Choice, settledBy } from "./attention_item.ts";
import { uncertainOperations } from "./unfinished_work.ts";
import { type InProgress, workSources } from "./work_attention.ts";

function resuming(setup: Setup, agent: string, does: string): Choice {
  return { does, launch: launchFor(setup, "agent", "resume", agent) };
}

function finding(setup: Setup, ref: string, outcome: string): Choice {
  const options = ["--outcome", outcome, "--note", "A person looked"];
  const does = `Say that it ${outcome.replaceAll("-", " ")}`;
  return { does, launch: launchOn(setup, ["operations", "resolve"], ref, options) };
}

async function* pausedAgents(tx: Transaction, setup: Setup): AsyncGenerator<Attention> {
  for await (const { id, state: { name, halt } } of eachStream(tx, agentStreams, HALTED)) {
    if (!halt) continue;
    const summary = `"${name}" is ${haltStatus(halt)}. ${halt.reasons.join(" ")}`;
    yield {
      kind: "paused_agent",
      id,
      summary,
      since: isoTime(halt.since),
      ...settledBy(resuming(setup, id, "Resume it")),
    };
  }
}

async function* openReviews(tx: Transaction, setup: Setup): AsyncGenerator<Attention> {
  for await (const review of eachStream(tx, reviewStreams, OPEN_REVIEW)) {
    const { agent_id, phase, reason, requested_at: since } = reviewSummary(review, await tx.now(), setup);
    const summary = `The review of ${await quotedName(tx, agent_id)} is ${
      PHASES_IN_WORDS[phase]
    }. Its reason: ${reason}`;
    const choice = resuming(setup, agent_id, "Close it, and resume the agent");
    yield { kind: "open_review", id: review.id, summary, since, ...settledBy(choice) };
  }
}

async function* operations(tx: Transaction, setup: Setup): AsyncGenerator<Attention> {
  for await (const { id, owner, since, abandoned, rule } of uncertainOperations(tx)) {
    const doubt = abandoned ? "may have run, and has no result" : "may still be running";
    const blocking = rule ? ` Until it ends or you settle it, nothing runs under the rule "${rule}".` : "";
    const summary = `Operation "${id}" by ${await quotedName(tx, owner)} ${doubt}.${blocking}`;
    // Neither finding is the usual one, so this command has both for the person to choose from.
    const command = resolveCommand(setup, id);
    const choices = FINDINGS.map((outcome) => finding(setup, id, outcome));
    yield { kind: "uncertain_operation", id, summary, since: isoTime(since), command, choices };
  }
}

export interface AttentionPage {
  attention: Attention[];
  /** How many things need a person, on this page or not. */
  total: number;
  /** Tasks that somebody is at work on. */
  in_progress: InProgress[];
}

/** Only the entries of the page are read in full. The others are counted. */
export async function attentionOf(tx: Transaction, setup: Setup, limit: number, skipped = 0): Promise<AttentionPage> {
  const { openAttempts, awaiting, in_progress } = await workSources(tx, setup);
  const sources: AttentionSource[] = [
    { count: await countStreams(tx, agentStreams, HALTED), items: pausedAgents(tx, setup) },
    { count: await countStreams(tx, reviewStreams, OPEN_REVIEW), items: openReviews(tx, setup) },
    openAttempts,
    { count: await countStreams(tx, operationStreams, UNCERTAIN), items: operations(tx, setup) },
    ...awaiting,
  ];
  const attention: Attention[] = [];
  let total = 0;
  for (const { count, items } of sources) {
    let place = total;
    total += count;
    if (count === 0 || total <= skipped || attention.length === limit) continue;
    for await (const item of items) {
      if (place++ >= skipped && attention.push(item) === limit) break;
    }
  }
  return { attention, total, in_progress };
}
