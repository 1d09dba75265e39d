// A mission's decision, reduced to the few words by which people and agents look for work.
import { requiredVerifier } from "./authority.ts";
import { decide, type Decision } from "./decision.ts";
import type { Verifier } from "./events.ts";
import { countingReceipt, type MissionState } from "./state.ts";

/** In the order in which they are listed: what is under way first, and what is over last. */
export const WORK_STATES = ["in_progress", "needs_work", "in_review", "ready", "waiting", "done", "cancelled"] as const;
export type WorkState = typeof WORK_STATES[number];

export interface Standing {
  state: WorkState;
  /** Who has to speak before the work can go on: its reviewer, or the principal of a mission that escalates. */
  awaits?: Verifier | "principal";
  verified_by?: Verifier;
}

/** The decision as if every fact were fresh. One that went stale has to be seen again, but changes no state. */
export function lastingDecision(mission: MissionState, isHeldBack = false): Decision {
  return decide(mission, -Infinity, isHeldBack);
}

export function standingOfWork(mission: MissionState, isHeldBack = false): Standing {
  const decided = lastingDecision(mission, isHeldBack);
  const needsWork = countingReceipt(mission)?.value === "needs-work";
  switch (decided.decision) {
    case "reconcile":
      return { state: "in_progress" };
    case "complete":
      return { state: "done", verified_by: decided.receipt.verifier };
    case "wait":
      return { state: mission.cancelled ? "cancelled" : "waiting" };
    case "escalate":
      return { state: needsWork ? "needs_work" : "waiting", awaits: "principal" };
    case "observe":
      if (decided.fact === "receipt") return { state: "in_review", awaits: requiredVerifier(mission) };
      if (needsWork) return { state: "needs_work" };
      return { state: isHeldBack ? "waiting" : "ready" };
    case "repair":
      return { state: "needs_work" };
    case "act":
      return { state: "ready" };
  }
}

/** When the work came to stand as it does, in Unix seconds or on the mission's own clock. */
export function standingSince(mission: MissionState): number {
  return mission.open_begin?.recorded_at ?? countingReceipt(mission)?.time ?? mission.last_at ?? 0;
}
