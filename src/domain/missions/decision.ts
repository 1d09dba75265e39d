import type { Action } from "./definition.ts";
import type { Fact } from "./events.ts";
import {
  actionOf,
  type Attempt,
  budgetLimit,
  countingReceipt,
  estimateSeconds,
  isAfter,
  type MissionState,
  type Observation,
  stageIndex,
  type TimelyReceipt,
} from "./state.ts";

export const MAX_ATTEMPTS_WITHOUT_PROGRESS = 5;

export const DECISIONS = ["reconcile", "observe", "complete", "wait", "escalate", "repair", "act"] as const;

export type Decision =
  | { decision: "reconcile"; attempt: Attempt; action: Action }
  | { decision: "observe"; fact: Fact; why: "missing" | "outdated" | "stale" }
  | { decision: "complete"; receipt: TimelyReceipt }
  | { decision: "wait"; fact: "requested" }
  | { decision: "wait"; why: "cancelled" | "dependencies" }
  | { decision: "escalate"; fact: "budget" | "requested"; action: Action }
  | { decision: "repair"; action: Action; receipt: TimelyReceipt }
  | { decision: "act"; action: Action };

/** A person's request stands until they change it. Were it to go stale, only the worker would be there to renew it. */
export function isFresh({ mission, facts }: MissionState, observation: Observation, now: number): boolean {
  if (observation === facts.requested && observation.by === "person") return true;
  return now - observation.time <= mission.freshness_seconds;
}

export function expectedCost(state: MissionState, action: Action): number {
  return action.weight * estimateSeconds(state, action);
}

export function fitsBudget(state: MissionState, action: Action): boolean {
  return state.spent + expectedCost(state, action) <= budgetLimit(state);
}

/** Whether the stage was seen late enough to show what the last attempt did. */
function showsLastAttempt(state: MissionState, stage: Observation): boolean {
  const attempt = state.last_attempt;
  if (!attempt || isAfter(stage, attempt.ended)) return true;
  return stage.value === actionOf(state, attempt).to && isAfter(stage, attempt.begun);
}

/** The first action that leads on from the stage. At the final stage it is a repair, which does the last step again. */
function recommendedAction({ mission: { actions, stages } }: MissionState, stage: Observation): Action {
  if (stage.value === stages.at(-1)) return actions.find(({ to }) => to === stage.value) as Action;
  return actions.find(({ from }) => from === stage.value) as Action;
}

/** What to do next: the first rule that holds. `isHeldBack` says that a mission which this one comes after is not done. */
export function decide(state: MissionState, now: number, isHeldBack = false): Decision {
  const { mission, open_begin, facts: { requested, stage } } = state;
  if (state.cancelled) return { decision: "wait", why: "cancelled" };
  if (state.accepted_by_person) return { decision: "complete", receipt: state.accepted_by_person };
  if (open_begin) return { decision: "reconcile", attempt: open_begin, action: actionOf(state, open_begin) };
  if (!requested) return { decision: "observe", fact: "requested", why: "missing" };
  if (!stage) return { decision: "observe", fact: "stage", why: "missing" };
  if (!showsLastAttempt(state, stage)) return { decision: "observe", fact: "stage", why: "outdated" };

  const final = mission.stages.at(-1);
  const delivered = stage.value === final && requested.value === final;
  const receipt = delivered ? countingReceipt(state) : undefined;
  if (receipt?.value === "accepted") return { decision: "complete", receipt };
  if (delivered && !receipt) {
    return { decision: "observe", fact: "receipt", why: state.facts.receipt ? "outdated" : "missing" };
  }
  if (!delivered && stageIndex(state, stage) >= stageIndex(state, requested)) {
    return { decision: "wait", fact: "requested" };
  }
  // A repair need not wait for what was reopened behind it, but does wait once it was told to.
  if (isHeldBack && (!receipt || state.first_after)) return { decision: "wait", why: "dependencies" };
  if (!isFresh(state, requested, now)) return { decision: "observe", fact: "requested", why: "stale" };
  if (!isFresh(state, stage, now)) return { decision: "observe", fact: "stage", why: "stale" };

  const action = recommendedAction(state, stage);
  if (!fitsBudget(state, action)) return { decision: "escalate", fact: "budget", action };
  if (!state.task && state.attempts_without_progress >= MAX_ATTEMPTS_WITHOUT_PROGRESS) {
    return { decision: "escalate", fact: "requested", action };
  }
  return receipt ? { decision: "repair", action, receipt } : { decision: "act", action };
}
