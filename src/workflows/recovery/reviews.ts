import { randomUUID } from "node:crypto";
import type { Policy } from "../../config/policy.ts";
import type { Assurance } from "../../domain/agents/credential.ts";
import { eventsForMove, type Move, phaseOf } from "../../domain/governance/review.ts";
import {
  closeReviewOf,
  loadReview,
  openReviewOf,
  type Review,
  reviewStreams,
} from "../../domain/governance/review_stream.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStreamSeenSince } from "../../store/stream_lookup.ts";
import { appendEvents, loadStreams } from "../../store/streams.ts";
import { type Agent, agentStreams, appendAgentEvent, loadAgent } from "../agents/agent_stream.ts";
import { liftHalt } from "./resume_agent.ts";
import { whyUnfitToReview } from "./reviewer_fitness.ts";

const ACTIVE_WITHIN_SECONDS = 30 * 60;

function keepsReview({ state: review }: Review, isHalted: boolean, now: number, policy: Policy): boolean {
  // A halted agent keeps the review of its halt even once that is with a person, so that it cannot shop for reviewers.
  if (isHalted) return review.halted;
  return phaseOf(review, now, policy) !== "escalated";
}

/** An agent has one open review: this returns it, or replaces it with a new one. */
export async function requestReview(
  tx: Transaction,
  agent: Agent,
  request: { reason: string; evidence: object },
  policy: Policy,
): Promise<Review> {
  const open = await openReviewOf(tx, agent.state);
  const at = await tx.now();
  const halted = agent.state.halt !== undefined;
  if (open && keepsReview(open, halted, at, policy)) return open;

  await closeReviewOf(tx, agent.state);
  const requested = { kind: "requested" as const, by: agent.id, at, halted, ...request };
  const review = await appendEvents(tx, reviewStreams, randomUUID(), [requested]);
  await appendAgentEvent(tx, agent, { kind: "review_requested", session_id: review.id });
  return review;
}

export async function hasActiveReviewer(tx: Transaction, requester: Agent): Promise<boolean> {
  const since = await tx.now() - ACTIVE_WITHIN_SECONDS;
  for await (const other of eachStreamSeenSince(tx, agentStreams, since)) {
    if (other.state.presence === "active" && !whyUnfitToReview(other, requester)) return true;
  }
  return false;
}

async function requireFitReviewer(
  tx: Transaction,
  uuid: string,
  assurance: Assurance,
  requester: Agent,
): Promise<void> {
  if (assurance === "weak") {
    throw new Refusal("REVIEWER_NOT_ELIGIBLE", "An identity resumed by name alone cannot review");
  }
  const unfit = whyUnfitToReview(await loadAgent(tx, uuid), requester);
  if (unfit) throw new Refusal("REVIEWER_NOT_ELIGIBLE", unfit);
}

/** Adds a thesis, antithesis or synthesis to a review. The move that resolves it also resumes its requester. */
export async function submitMove(
  tx: Transaction,
  id: string,
  move: Move,
  assurance: Assurance,
  policy: Policy,
): Promise<Review> {
  // An agent is locked before its review, so the review is first read with no lock, to learn whose it is.
  const [unlocked] = await loadStreams(tx, reviewStreams, [id]);
  const requester = await loadAgent(tx, (unlocked ?? await loadReview(tx, id)).state.requester);
  const before = await loadReview(tx, id);
  const events = eventsForMove(before.state, move, await tx.now(), policy);
  if (move.by !== requester.id) await requireFitReviewer(tx, move.by, assurance, requester);

  const review = await appendEvents(tx, reviewStreams, before, events);
  const { phase, conditions, halted } = review.state;
  if (phase !== "resolved") return review;
  if (halted) await liftHalt(tx, requester, { kind: "resumed", by: "review", reason: `Review ${id}`, conditions });
  else await appendAgentEvent(tx, requester, { kind: "conditions_agreed", conditions });
  return review;
}
