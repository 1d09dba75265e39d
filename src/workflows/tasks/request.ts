// A person's authority for a mission with stages: how far it may go, and what it may spend.
import { MAX_ATTEMPTS_WITHOUT_PROGRESS } from "../../domain/missions/decision.ts";
import type { Observation } from "../../domain/missions/state.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { PersonAct } from "./person_acts.ts";

function isGiven(held: Observation | undefined, value: string | number): boolean {
  return held?.by === "person" && held.value === value;
}

export function request(stage: string, budget: number | undefined, note: string | undefined): PersonAct {
  return ({ id, state }) => {
    if (state.task) {
      const next_action = "To change what is asked, use mission amend.";
      throw new Refusal("WRONG_STATE", `"${id}" is a task, which has no stages and no budget`, { next_action });
    }
    if (state.cancelled) {
      const next_action = "If it is wanted after all, have it created again under another ID.";
      throw new Refusal("WRONG_STATE", `"${id}" cannot be requested: it is cancelled`, { next_action });
    }
    if (!state.mission.stages.includes(stage)) {
      const next_action = `Give one of: ${state.mission.stages.join(", ")}.`;
      throw new Refusal("INVALID_ARGUMENTS", `"${id}" has no stage "${stage}"`, { next_action });
    }
    // Asking for the same stage again is how a person allows more attempts.
    const isOutOfAttempts = state.attempts_without_progress >= MAX_ATTEMPTS_WITHOUT_PROGRESS;
    const setsStage = isOutOfAttempts || !isGiven(state.facts.requested, stage);
    const setsBudget = budget !== undefined && !isGiven(state.facts.budget, budget);
    if (!setsStage && !setsBudget) return undefined;
    return (draft) => {
      // The budget comes first, because a mission that lacks both asks for that first.
      if (setsBudget) draft.authorise("budget", budget, note ?? "Given");
      if (setsStage) draft.authorise("requested", stage, note ?? "Requested");
    };
  };
}
