// The missions and tasks that need a person.
import { launchFor, launchOn, type Setup } from "../../config/setup.ts";
import { snapshotTime } from "../../domain/missions/clocks.ts";
import { type Decision, expectedCost } from "../../domain/missions/decision.ts";
import { deliveredChecksSentence } from "../../domain/missions/delivered_checks.ts";
import { explain } from "../../domain/missions/explanation.ts";
import { MAX_QUANTITY } from "../../domain/missions/limits.ts";
import { snapshotOf } from "../../domain/missions/snapshot.ts";
import { countingReceipt, titleOf } from "../../domain/missions/state.ts";
import {
  cancelledAmong,
  countWork,
  eachWork,
  loadWork,
  pagesOfWork,
  strandedTasks,
  type Work,
  type WorkFilter,
} from "../../domain/missions/work_queries.ts";
import { lastingDecision, standingSince } from "../../domain/missions/work_state.ts";
import { isoTime } from "../../platform/clock.ts";
import { clip } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import { quotedName } from "../agents/agent_names.ts";
import { type Agent, agentStreams } from "../agents/agent_stream.ts";
import { interruptionOf } from "../tasks/interruption.ts";
import { type Attention, type AttentionSource, type Choice, settledBy } from "./attention_item.ts";

const QUOTED_CHARS = 200;

export interface InProgress {
  mission_id: string;
  title: string;
  holder: string;
  since: string;
}

function named({ id, state }: Work): string {
  return `"${id}" (${clip(titleOf(state), QUOTED_CHARS)})`;
}

function attentionFor(
  kind: Attention["kind"],
  { id, state }: Work,
  summary: string,
  ...choices: [Choice, ...Choice[]]
): Attention {
  return { kind, id, summary, since: isoTime(standingSince(state)), ...settledBy(...choices) };
}

const ACTS = {
  accept: "Accept it",
  reject: "Send it back",
  release: "Release it",
  cancel: "Cancel it",
  show: "Show its story",
};

function act(setup: Setup, name: keyof typeof ACTS, { id }: Work): Choice {
  return { does: ACTS[name], launch: launchOn(setup, ["mission", name], id) };
}

/** Its command ends the begin as unknown, so the agent must look at the stage before it acts again. */
async function openBegin(tx: Transaction, work: Work, setup: Setup): Promise<Attention> {
  const { revision, suggested_events: [end] } = snapshotOf(work, snapshotTime(work.state, undefined, await tx.now()));
  const event = { ...end, outcome: "unknown", evidence: "Ended by the operator", duration_seconds: 0 };
  const launch = launchFor(
    setup,
    "call",
    "record",
    JSON.stringify({ mission_id: work.id, revision, events: [event] }),
  );
  const by = await quotedName(tx, work.state.open_begin?.worker?.uuid);
  const summary =
    `Mission "${work.id}" has a step that ${by} began and never ended. If nobody is at work on it, end it.`;
  return attentionFor("open_begin", work, summary, { does: "End the step", launch });
}

async function* openBegins(tx: Transaction, setup: Setup): AsyncGenerator<Attention> {
  for await (const work of eachWork(tx, { state: "in_progress" })) {
    if (work.state.task) return;
    yield await openBegin(tx, work, setup);
  }
}

/** A page's holders are read in one query. */
async function* withHolders(tx: Transaction): AsyncGenerator<[Work, Agent | undefined]> {
  const holderOf = ({ state }: Work): string | undefined => state.open_begin?.worker?.uuid;
  for await (const page of pagesOfWork(tx, { state: "in_progress", tasksOnly: true })) {
    const holders = await loadStreams(tx, agentStreams, page.flatMap((work) => holderOf(work) ?? []));
    for (const work of page) yield [work, holders.find(({ id }) => id === holderOf(work))];
  }
}

/** Each task that is held has to be looked at, to tell whether anybody is still at work on it. */
async function heldTasks(tx: Transaction, setup: Setup): Promise<{ interrupted: Attention[]; running: InProgress[] }> {
  const interrupted: Attention[] = [];
  const running: InProgress[] = [];
  const now = await tx.now();
  for await (const [work, agent] of withHolders(tx)) {
    const { id, state } = work;
    const holder = agent?.state.name ?? "an anonymous caller";
    const cause = interruptionOf(work, agent, now, setup.root);
    if (cause) {
      const summary = `${
        named(work)
      } is held by "${holder}", but ${cause}. An agent can take it over, or you can release it.`;
      interrupted.push(attentionFor("interrupted_task", work, summary, act(setup, "release", work)));
    } else running.push({ mission_id: id, title: titleOf(state), holder, since: isoTime(standingSince(state)) });
  }
  return { interrupted, running };
}

function awaitingPerson(work: Work, setup: Setup): Attention {
  const { unverified_reason: reason, check_states } = work.state.last_attempt ?? {};
  const checks = check_states ? ` ${deliveredChecksSentence(check_states)}` : "";
  const doubt = reason ? ` Its worker could not verify it: ${clip(reason, QUOTED_CHARS)}` : "";
  const summary = `${named(work)} is finished, and waits for you to accept or reject it.${checks}${doubt}`;
  return attentionFor("awaiting_person", work, summary, act(setup, "accept", work), act(setup, "reject", work));
}

/** A budget is offered that leaves as much again as the mission first had, and at least enough for its next action. */
function allowMore({ id, state }: Work, decided: Decision, setup: Setup): Choice {
  const isOutOfBudget = decided.decision === "escalate" && decided.fact === "budget";
  const more = isOutOfBudget ? Math.max(state.mission.budget, expectedCost(state, decided.action)) : 0;
  const budget = Math.min(MAX_QUANTITY, Math.ceil(state.spent + more));
  const options = isOutOfBudget ? [`--budget=${budget}`] : [];
  return {
    does: isOutOfBudget ? `Raise its budget to ${budget} s` : "Allow more attempts",
    launch: launchOn(setup, ["mission", "request"], [id, String(state.facts.requested?.value)], options),
  };
}

function escalated(work: Work, setup: Setup): Attention {
  const decided = lastingDecision(work.state);
  const { reason } = explain(work.state, decided);
  const summary = `${named(work)} cannot go on without its principal. ${reason}`;
  return attentionFor(
    "escalated",
    work,
    summary,
    act(setup, "show", work),
    allowMore(work, decided, setup),
    act(setup, "cancel", work),
  );
}

function needsWork(work: Work, setup: Setup): Attention | undefined {
  // One that has also run out of attempts or budget is listed as escalated.
  if (work.standing.awaits) return undefined;
  const finding = clip(countingReceipt(work.state)?.evidence ?? "", QUOTED_CHARS);
  const summary = `${named(work)} was found wanting, and nobody is repairing it: ${finding}`;
  return attentionFor("needs_work", work, summary, act(setup, "show", work), act(setup, "cancel", work));
}

/** Its command leaves it waiting for the rest of what it came after. */
async function* stranded(tx: Transaction, ids: string[], setup: Setup): AsyncGenerator<Attention> {
  for (const id of ids) {
    const [work] = await loadWork(tx, [{ id }]) as [Work];
    const after = work.state.task?.after ?? [];
    const cancelled = await cancelledAmong(tx, after);
    const rest = after.filter((earlier) => !cancelled.includes(earlier)).map((earlier) => `--after=${earlier}`);
    const launch = launchOn(setup, ["mission", "amend"], id, rest.length > 0 ? rest : ["--no-after"]);
    const names = clip(cancelled.map((earlier) => `"${earlier}"`).join(", "), QUOTED_CHARS);
    const summary = `${
      named(work)
    } can never start, because it comes after cancelled work: ${names}. Amend or cancel it.`;
    yield attentionFor(
      "stranded_task",
      work,
      summary,
      { does: "Let it go on without", launch },
      act(setup, "cancel", work),
    );
  }
}

export async function workSources(
  tx: Transaction,
  setup: Setup,
): Promise<{ openAttempts: AttentionSource; awaiting: AttentionSource[]; in_progress: InProgress[] }> {
  async function* each(filter: WorkFilter, describe: typeof needsWork): AsyncGenerator<Attention> {
    for await (const work of eachWork(tx, filter)) {
      const item = describe(work, setup);
      if (item) yield item;
    }
  }
  const awaitedBy = async (
    awaits: "person" | "checks" | "principal",
    describe: typeof needsWork,
  ): Promise<AttentionSource> => ({
    count: await countWork(tx, { awaits }),
    items: each({ awaits }, describe),
  });
  const { interrupted, running } = await heldTasks(tx, setup);
  async function* openAttempts(): AsyncGenerator<Attention> {
    yield* openBegins(tx, setup);
    yield* interrupted;
  }
  const strandedIds = await strandedTasks(tx);
  const openBeginCount = await countWork(tx, { state: "in_progress", is_task: 0 });
  const rejectedCount = await countWork(tx, { state: "needs_work" }) -
    await countWork(tx, { awaits: "principal", state: "needs_work" });
  return {
    openAttempts: { count: openBeginCount + interrupted.length, items: openAttempts() },
    awaiting: [
      await awaitedBy("person", awaitingPerson),
      await awaitedBy("checks", awaitingPerson),
      await awaitedBy("principal", escalated),
      { count: strandedIds.length, items: stranded(tx, strandedIds, setup) },
      { count: rejectedCount, items: each({ state: "needs_work" }, needsWork) },
    ],
    in_progress: running,
  };
}
