import type { JsonObject } from "../../platform/json.ts";
import { clip } from "../../platform/text.ts";
import { type Decision, expectedCost, MAX_ATTEMPTS_WITHOUT_PROGRESS, verificationOf } from "./decision.ts";
import type { Action } from "./definition.ts";
import { type Fact, SOURCE_ROLES } from "./events.ts";
import { budgetLimit, countingReceipt, type MissionState } from "./state.ts";

/** A decision put into words that a model can follow without having read anything else. */
export interface Explanation {
  reason: string;
  next_action: string;
  /** A null is a blank for the caller to fill in. Sent back unfilled, the event is refused. */
  suggested_events: JsonObject[];
}

/** Quoted texts are clipped because the snapshot carries them whole in fields of their own. */
function quote(text: string | number | undefined): string {
  return `"${clip(String(text), 400)}"`;
}

export function rounded(amount: number): number {
  return Math.round(amount * 1000) / 1000;
}

export function sourceOf({ mission }: MissionState, fact: Fact): string {
  return mission.sources[SOURCE_ROLES[fact]];
}

function observation(state: MissionState, fact: Fact): JsonObject {
  const id = `${fact}-r${state.revision + 1}`;
  return { id, kind: "observe", fact, value: null, source: sourceOf(state, fact), evidence: null };
}

function howToObserve(state: MissionState, fact: Fact): string {
  const source = quote(sourceOf(state, fact));
  const stages = clip(state.mission.stages.join(", "), 600);
  const question = {
    requested: `Ask ${source} which stage is authorised (${stages})`,
    stage: `As ${source}, look at which stage the work is really at (${stages})`,
    receipt: `Have ${source}, who did not do the work, answer ${
      quote(state.mission.success_question)
    } with accepted or needs-work`,
    budget: `Ask ${source} for a new total budget, as a number`,
  }[fact];
  return `${question}, then call record with revision ${state.revision} and the suggested event, filling in its value and evidence.`;
}

function asking(state: MissionState, fact: Fact, reason: string): Explanation {
  return { reason, next_action: howToObserve(state, fact), suggested_events: [observation(state, fact)] };
}

function working(state: MissionState, reason: string, work: string): Explanation {
  return {
    reason,
    next_action:
      `First call record with revision ${state.revision} and the suggested begin; then ${work}; then record the stage that you see and an end with that begin's ID.`,
    suggested_events: [{ id: `begin-r${state.revision + 1}`, kind: "begin" }],
  };
}

function whyObserve(state: MissionState, fact: Fact, why: "missing" | "outdated" | "stale"): string {
  if (why === "stale") return `The ${fact} observation is over ${state.mission.freshness_seconds} seconds old.`;
  if (fact === "requested") return "Nothing has been requested yet.";
  if (fact === "stage") {
    return why === "missing" ? "The stage is unknown." : "The stage has not been seen since the last attempt.";
  }
  if (why === "missing") return "The final stage is reached, and the observer has not checked it yet.";
  return "The last receipt does not count: it was stale when recorded, or it predates the last attempt or the final stage.";
}

function whyEscalate(state: MissionState, fact: Fact, action: Action): string {
  if (fact === "requested") {
    return `${MAX_ATTEMPTS_WITHOUT_PROGRESS} attempts in a row brought no advance or acceptance; the principal must request the work again.`;
  }
  const [spent, cost] = [rounded(state.spent), rounded(expectedCost(state, action))];
  return `${spent} of the budget of ${budgetLimit(state)} is spent, and the next action is expected to cost ${cost}.`;
}

function reversal(state: MissionState): string {
  const reversed = countingReceipt(state)?.reverses;
  return reversed === undefined ? "" : ` The observer reversed its earlier receipt, ${quote(reversed)}.`;
}

export function explain(state: MissionState, decided: Decision): Explanation {
  const { requested, stage } = state.facts;
  switch (decided.decision) {
    case "reconcile": {
      const { id } = decided.attempt;
      return {
        reason: `Begin ${quote(id)} is open: its action may or may not have happened.`,
        next_action: `If you have only just recorded this begin, do its action once: ${
          quote(decided.action.instruction)
        }. Otherwise do not repeat it: inspect the external operation, whose idempotency key is ${
          quote(id)
        }. Then call record with revision ${state.revision} and the suggested events, filling in the stage that you see and the outcome (ok, failed or unknown); after an interruption add duration_seconds, or the whole gap is charged to the budget.`,
        suggested_events: [
          { id: `end-r${state.revision + 1}`, kind: "end", begin_id: id, outcome: null, evidence: null },
          observation(state, "stage"),
        ],
      };
    }
    case "observe":
      return asking(state, decided.fact, whyObserve(state, decided.fact, decided.why));
    case "complete":
      return {
        reason: verificationOf(state, decided.receipt) === "self_reported"
          ? `The worker or its descendant recorded the acceptance as ${
            quote(decided.receipt.source)
          }; nobody else has confirmed it.`
          : `${quote(decided.receipt.source)} accepted the result.${reversal(state)}`,
        next_action: "Nothing is left to do. Call lesson to export what was learnt.",
        suggested_events: [],
      };
    case "wait": {
      const reason = `The work is at ${quote(stage?.value)}, and only ${quote(requested?.value)} was requested.`;
      const asked = asking(state, "requested", reason);
      return { ...asked, next_action: `Do no more work until the principal requests it. ${asked.next_action}` };
    }
    case "escalate":
      return asking(state, decided.fact, whyEscalate(state, decided.fact, decided.action) + reversal(state));
    case "repair": {
      const finding = quote(decided.receipt.evidence);
      const reason = `${quote(decided.receipt.source)} answered needs-work: ${finding}.${reversal(state)}`;
      return working(state, reason, `repair what the observer found: ${finding}`);
    }
    case "act": {
      const reason = `The work is at ${quote(stage?.value)}, and ${quote(requested?.value)} is requested.`;
      return working(state, reason, `do this: ${quote(decided.action.instruction)}`);
    }
  }
}
