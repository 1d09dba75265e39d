import { policyOf } from "../../config/policy.ts";
import type { Setup } from "../../config/setup.ts";
import { type Phase, phaseOf } from "../../domain/governance/review.ts";
import type { Review } from "../../domain/governance/review_stream.ts";
import { isoTime } from "../../platform/clock.ts";
import { clip } from "../../platform/text.ts";
import { resumeCommand } from "../verdicts/standing.ts";

/** Each can follow "is". */
export const PHASES_IN_WORDS: Record<Phase, string> = {
  thesis: "waiting for the agent's account",
  antithesis: "waiting for a reviewer",
  synthesis: "waiting for both to agree",
  resolved: "resolved",
  escalated: "escalated to a person",
  closed: "closed",
};

export interface ReviewSummary {
  session_id: string;
  phase: Phase;
  agent_id: string;
  reviewer_id?: string;
  reason: string;
  rounds: number;
  requested_at: string;
  next_action: string;
}

export function reviewSummary({ id, state }: Review, now: number, setup: Setup): ReviewSummary {
  const { requester, reviewer, reason, rounds, requested_at } = state;
  const phase = phaseOf(state, now, policyOf(setup.settings.policy));
  const next_action = {
    thesis: "The requester calls submit_thesis with the root cause and the conditions that it would work under.",
    antithesis:
      `An unrelated agent reads the thesis with agent (action get, agent_id ${requester}), then calls submit_antithesis.`,
    synthesis: "Each side calls submit_synthesis. The review resolves when both agree on the same conditions.",
    resolved: "The requester checks in, and works under the agreed conditions.",
    escalated: `The review is with the operator. Ask your person to run: ${resumeCommand(setup, requester)}`,
    closed: "Nothing is left to review.",
  }[phase];
  return {
    session_id: id,
    phase,
    agent_id: requester,
    reviewer_id: reviewer,
    reason: clip(reason, 300),
    rounds,
    requested_at: isoTime(requested_at),
    next_action,
  };
}

/** All that a reviewer needs to read. */
export function reviewDetails(
  review: Review,
  now: number,
  setup: Setup,
): ReviewSummary & Partial<Omit<Review["state"], "requested_at">> {
  const { reason, evidence, thesis, antithesis, last_synthesis, conditions, agreed } = review.state;
  return {
    ...reviewSummary(review, now, setup),
    reason,
    evidence,
    thesis,
    antithesis,
    last_synthesis,
    conditions,
    agreed,
  };
}
