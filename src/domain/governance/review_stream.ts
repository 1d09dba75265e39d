import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream, type Stream, type StreamKind } from "../../store/streams.ts";
import type { Conduct } from "./conduct.ts";
import { evolveReview, isOpen, type ReviewEvent, type ReviewState } from "./review.ts";

export type Review = Stream<ReviewState>;

/** The label of a review that is neither resolved nor closed. */
export const OPEN_REVIEW = "open";

export const reviewStreams: StreamKind<ReviewState, ReviewEvent> = {
  name: "review",
  version: 1,
  evolve: evolveReview,
  attention: ({ phase }) => isOpen(phase) ? OPEN_REVIEW : undefined,
};

export async function loadReview(tx: Transaction, id: string): Promise<Review> {
  const review = await loadStream(tx, reviewStreams, id);
  if (!review) throw new Refusal("REVIEW_NOT_FOUND", `No review has the session_id "${id}"`);
  return review;
}

export async function openReviewOf(tx: Transaction, { review }: Conduct): Promise<Review | undefined> {
  return review === undefined ? undefined : await loadReview(tx, review);
}

/** Closes an agent's open review, if it has one. */
export async function closeReviewOf(tx: Transaction, conduct: Conduct): Promise<void> {
  const review = await openReviewOf(tx, conduct);
  if (review) await appendEvents(tx, reviewStreams, review, [{ kind: "closed", at: await tx.now() }]);
}
