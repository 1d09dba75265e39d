import { randomUUID } from "node:crypto";
import { Refusal } from "../../platform/refusal.ts";
import type { Policy } from "../../config/policy.ts";
import type { Transaction } from "../../store/store.ts";
import {
  appendEvents,
  eachStream,
  loadStream,
  loadStreams,
  type Stream,
  type StreamKind,
} from "../../store/streams.ts";
import type { Resumed } from "../../domain/governance/events.ts";
import { ACTIVE, type Agent, agentStreams, HALTED, loadAgent, note } from "../agents/agent_stream.ts";
import type { Assurance } from "../../domain/agents/credentials.ts";
import { unfitness } from "./reviewer_fitness.ts";
import {
  decide,
  evolve,
  isOpen,
  type Move,
  phaseOf,
  type ReviewEvent,
  type ReviewState,
} from "../../domain/governance/review.ts";

export type Review = Stream<ReviewState>;

export const OPEN = "open";

const ACTIVE_WITHIN_SECONDS = 30 * 60;

export const reviewStreams: StreamKind<ReviewState, ReviewEvent> = {
  name: "review",
  version: 1,
  evolve,
  attention: ({ phase }) => isOpen(phase) ? OPEN : undefined,
};

export async function loadReview(tx: Transaction, id: string): Promise<Review> {
  const review = await loadStream(tx, reviewStreams, id);
  if (!review) throw new Refusal("REVIEW_NOT_FOUND", `No review has the session_id "${id}"`);
  return review;
}

export async function openReviewOf(tx: Transaction, { state }: Agent): Promise<Review | undefined> {
  return state.review === undefined ? undefined : await loadReview(tx, state.review);
}

/** For an agent that is not halted, and whose review nobody will finish. */
export async function dropReview(tx: Transaction, agent: Agent): Promise<void> {
  await close(tx, await openReviewOf(tx, agent));
  await note(tx, agent, { kind: "conditions_agreed", conditions: agent.state.conditions });
}

async function close(tx: Transaction, review: Review | undefined): Promise<void> {
  if (review) await appendEvents(tx, reviewStreams, review, [{ kind: "closed", at: await tx.now() }]);
}

/** An agent has one open review. Once a halted agent's is with the operator, it cannot shop for another reviewer. */
export async function requestReview(
  tx: Transaction,
  agent: Agent,
  request: { reason: string; evidence: object },
  policy: Policy,
): Promise<Review> {
  const [open, at] = [await openReviewOf(tx, agent), await tx.now()];
  const halted = agent.state.halt !== undefined;
  if (open && (halted ? open.state.halted : phaseOf(open.state, at, policy) !== "escalated")) return open;
  await close(tx, open);
  const review = await appendEvents(tx, reviewStreams, randomUUID(), [{
    kind: "requested",
    by: agent.id,
    at,
    halted,
    ...request,
  }]);
  await note(tx, agent, { kind: "review_requested", session_id: review.id });
  return review;
}

export async function hasActiveReviewer(tx: Transaction, requester: Agent): Promise<boolean> {
  const since = await tx.now() - ACTIVE_WITHIN_SECONDS;
  for await (const other of eachStream(tx, agentStreams, ACTIVE)) {
    if (other.state.last_seen_at >= since && !unfitness(other, requester)) return true;
  }
  return false;
}

export async function play(
  tx: Transaction,
  id: string,
  move: Move,
  assurance: Assurance,
  policy: Policy,
): Promise<Review> {
  // The requester is locked before its review, as everywhere else.
  const [unlocked = await loadReview(tx, id)] = await loadStreams(tx, reviewStreams, [id]);
  const requester = await loadAgent(tx, unlocked.state.requester);
  const before = await loadReview(tx, id);
  const events = decide(before.state, move, await tx.now(), policy);
  if (move.by !== requester.id) {
    const weak = assurance === "weak" ? "An identity resumed by name alone cannot review" : undefined;
    const unfit = weak ?? unfitness(await loadAgent(tx, move.by), requester);
    if (unfit) throw new Refusal("REVIEWER_NOT_ELIGIBLE", unfit);
  }
  const review = await appendEvents(tx, reviewStreams, before, events);
  const { phase, conditions } = review.state;
  if (phase !== "resolved") return review;
  const resumed: Resumed = { kind: "resumed", by: "review", reason: `Review ${id}`, conditions };
  if (review.state.halted) await lift(tx, requester, resumed);
  else await note(tx, requester, { kind: "conditions_agreed", conditions });
  return review;
}

/** Those that inherited the halt are resumed with its origin. */
async function lift(tx: Transaction, agent: Agent, resumed: Resumed): Promise<Agent> {
  for await (const { id, state } of eachStream(tx, agentStreams, HALTED)) {
    if (id !== agent.id && state.halt?.origin === agent.id) await resume(tx, await loadAgent(tx, id), resumed);
  }
  return await note(tx, agent, resumed);
}

/** A resume by other means leaves nothing to review. */
export async function resume(tx: Transaction, agent: Agent, resumed: Resumed): Promise<Agent> {
  await close(tx, await openReviewOf(tx, agent));
  return await lift(tx, agent, resumed);
}
