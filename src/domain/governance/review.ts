import type { Policy } from "../../config/policy.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Timed } from "./events.ts";

// thesis -> antithesis -> synthesis -> resolved
// Any open phase -> escalated, after too many rounds or too long; -> closed, when the agent is resumed another way
export const PHASES = ["thesis", "antithesis", "synthesis", "resolved", "escalated", "closed"] as const;
export type Phase = typeof PHASES[number];

export interface Thesis {
  root_cause: string;
  proposed_conditions: string[];
  reasoning?: string;
}

export interface Antithesis {
  reasoning: string;
  concerns?: string[];
  observed_metrics?: object;
}

export interface Synthesis {
  agrees: boolean;
  proposed_conditions?: string[];
  root_cause?: string;
  reasoning?: string;
}

export type Move =
  & { by: string }
  & (
    | { kind: "thesis"; thesis: Thesis }
    | { kind: "antithesis"; antithesis: Antithesis }
    | { kind: "synthesis"; synthesis: Synthesis }
  );

interface Requested {
  kind: "requested";
  by: string;
  reason: string;
  evidence: object;
  halted: boolean;
}

export type ReviewEvent = Timed<Requested | Move | { kind: "escalated" | "closed" }>;

export interface ReviewState {
  /** As recorded. `phaseOf` adds the time-out. */
  phase: Phase;
  requester: string;
  reviewer?: string;
  reason: string;
  /** The requester's verdict, reasons and metrics when it asked. */
  evidence: object;
  /** Whether the requester was halted then. A review lifts no halt that came later. */
  halted: boolean;
  thesis?: Thesis;
  antithesis?: Antithesis;
  last_synthesis?: Synthesis & { by: string };
  /** What is on the table, and who has agreed to it. */
  conditions: string[];
  agreed: string[];
  rounds: number;
  requested_at: number;
  moved_at: number;
}

export function isOpen(phase: Phase): boolean {
  return phase !== "resolved" && phase !== "closed";
}

export function phaseOf({ phase, moved_at }: ReviewState, now: number, policy: Policy): Phase {
  return isOpen(phase) && now - moved_at > policy.review_timeout_minutes * 60 ? "escalated" : phase;
}

function sameConditions(a: string[], b: string[]): boolean {
  const plain = (texts: string[]): Set<string> =>
    new Set(texts.map((text) => text.trim().replace(/\s+/g, " ").toLowerCase()));
  return plain(a).symmetricDifference(plain(b)).size === 0;
}

/** A round is spent by each refusal, and by each counter-proposal after the first synthesis. */
function withSynthesis(state: ReviewState, by: string, synthesis: Synthesis): ReviewState {
  const conditions = synthesis.proposed_conditions?.length ? synthesis.proposed_conditions : state.conditions;
  const unchanged = sameConditions(conditions, state.conditions);
  const others = unchanged ? state.agreed.filter((uuid) => uuid !== by) : [];
  const agreed = synthesis.agrees ? [...others, by] : others;
  const isCounterProposal = !unchanged && state.last_synthesis !== undefined;
  const spendsRound = !synthesis.agrees || isCounterProposal;
  return {
    ...state,
    phase: agreed.length === 2 ? "resolved" : "synthesis",
    conditions: unchanged ? state.conditions : conditions,
    agreed,
    rounds: state.rounds + (spendsRound ? 1 : 0),
    last_synthesis: { ...synthesis, by },
  };
}

export function evolveReview(before: ReviewState | undefined, event: ReviewEvent): ReviewState {
  if (event.kind === "requested") {
    const { by: requester, reason, evidence, halted, at } = event;
    return {
      phase: "thesis",
      requester,
      reason,
      evidence,
      halted,
      conditions: [],
      agreed: [],
      rounds: 0,
      requested_at: at,
      moved_at: at,
    };
  }
  if (!before) throw new Error(`A ${event.kind} event precedes its review`);
  const state = { ...before, moved_at: event.at };
  switch (event.kind) {
    case "thesis":
      return { ...state, phase: "antithesis", thesis: event.thesis, conditions: event.thesis.proposed_conditions };
    case "antithesis":
      return { ...state, phase: "synthesis", reviewer: event.by, antithesis: event.antithesis };
    case "synthesis":
      return withSynthesis(state, event.by, event.synthesis);
    case "escalated":
    case "closed":
      return { ...state, phase: event.kind };
  }
}

/** The events for a move. Whether a stranger is fit to review is for the caller to check. */
export function eventsForMove(state: ReviewState, move: Move, now: number, policy: Policy): ReviewEvent[] {
  const phase = phaseOf(state, now, policy);
  if (phase !== move.kind) throw new Refusal("REVIEW_PHASE_MISMATCH", `The review is in phase ${phase}`, { phase });
  const isRequester = move.by === state.requester;
  const permitted = {
    thesis: isRequester,
    antithesis: !isRequester,
    synthesis: isRequester || move.by === state.reviewer,
  };
  if (!permitted[move.kind]) {
    throw new Refusal("REVIEWER_NOT_ELIGIBLE", `The ${move.kind} of this review is not yours to give`);
  }
  const event = { ...move, at: now };
  const next = evolveReview(state, event);
  return next.phase === "synthesis" && next.rounds >= policy.review_rounds
    ? [event, { kind: "escalated", at: now }]
    : [event];
}
