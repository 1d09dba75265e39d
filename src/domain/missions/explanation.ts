import type { JsonObject } from "../../platform/json.ts";
import { clip } from "../../platform/text.ts";
import { isPersonsToGive, requiredVerifier, verificationOf } from "./authority.ts";
import { type Decision, expectedCost, MAX_ATTEMPTS_WITHOUT_PROGRESS } from "./decision.ts";
import type { Action } from "./definition.ts";
import { type Fact, type Overruling, SOURCE_ROLES, type Verifier } from "./events.ts";
import {
  type Attempt,
  budgetLimit,
  countingReceipt,
  detailsOf,
  type MissionState,
  type TimelyReceipt,
  titleOf,
} from "./state.ts";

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

function suggestedObservation(state: MissionState, fact: Fact): JsonObject {
  const id = `${fact}-r${state.revision + 1}`;
  return { id, kind: "observe", fact, value: null, source: sourceOf(state, fact), evidence: null };
}

function howToObserve(state: MissionState, fact: Fact): string {
  if (fact === "receipt" && requiredVerifier(state) === "person") {
    return "It is not done until a person accepts it, with mission accept. An agent's receipt counts only if it is needs-work.";
  }
  const source = quote(sourceOf(state, fact));
  const stages = clip(state.mission.stages.join(", "), 600);
  const successQuestion = quote(state.mission.success_question);
  const question = {
    requested: `Ask ${source} which stage is authorised (${stages})`,
    stage: `As ${source}, look at which stage the work is really at (${stages})`,
    receipt: `Have ${source}, who did not do the work, answer ${successQuestion} with accepted or needs-work`,
    budget: `Ask ${source} for a new total budget, as a number`,
  }[fact];
  return `${question}, then call record with revision ${state.revision} and the suggested event, filling in its value and evidence.`;
}

export const ASK_THE_PERSON =
  "Only a person can change what a person gave. Ask them to run mission request in their own terminal, then call snapshot.";

function askFor(state: MissionState, fact: Fact, reason: string): Explanation {
  if (isPersonsToGive(state, fact)) return { reason, next_action: ASK_THE_PERSON, suggested_events: [] };
  return { reason, next_action: howToObserve(state, fact), suggested_events: [suggestedObservation(state, fact)] };
}

function askToWork(state: MissionState, reason: string, work: string): Explanation {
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
  const spent = rounded(state.spent);
  const cost = rounded(expectedCost(state, action));
  return `${spent} of the budget of ${budgetLimit(state)} is spent, and the next action is expected to cost ${cost}.`;
}

function reversalNotice(state: MissionState): string {
  const reversed = countingReceipt(state)?.reverses;
  return reversed === undefined ? "" : ` The observer reversed its earlier receipt, ${quote(reversed)}.`;
}

function latenessNotice(state: MissionState): string {
  const age = countingReceipt(state)?.late_age_seconds;
  if (age === undefined) return "";
  return ` The receipt was recorded late, ${
    rounded(age)
  } seconds after it was observed, and counts only by its backdated time.`;
}

function whyComplete(state: MissionState, receipt: TimelyReceipt): string {
  const source = quote(receipt.source);
  if (receipt.by === "person") return "A person accepted the result.";
  if (receipt.by === "checks") return "The project's checks passed on the result.";
  if (verificationOf(state, receipt) === "self_reported") {
    return `The worker, or an agent that cannot be told from it, recorded the acceptance as ${source}; nobody else has confirmed it.`;
  }
  return `${source} accepted the result.${reversalNotice(state)}`;
}

export const VERIFIER_NAMES: Record<Verifier, string> = {
  self: "the worker",
  agent: "another agent",
  checks: "the project's checks",
  person: "a person",
};

export function overrulingNotice(state: MissionState): string {
  const causes: Record<Overruling, string> = {
    reviewer_required: `it takes ${VERIFIER_NAMES[requiredVerifier(state)]} to complete this work`,
    objection_stands: "another party's needs-work stands until they withdraw it, a person accepts, or it is repaired",
    stronger_stands: "an acceptance of more weight stands",
  };
  return state.overruled ? ` The last receipt is on record, but changes nothing: ${causes[state.overruled]}.` : "";
}

function amendmentNotice(state: MissionState): string {
  if (!state.amended) return "";
  const details = detailsOf(state);
  return ` A person amended it. It now reads ${quote(titleOf(state))}${details ? `: ${quote(details)}` : ""}.`;
}

const MAY_HAVE_HAPPENED =
  "The last attempt ended with an unknown outcome, so its action may have happened: look before you repeat anything.";

function withInterruptionWarning(state: MissionState, decided: Decision, explanation: Explanation): Explanation {
  const leadsToWork = "action" in decided || ("fact" in decided && decided.fact === "stage");
  if (state.open_begin || state.last_attempt?.outcome !== "unknown" || !leadsToWork) return explanation;
  const { reason, next_action } = explanation;
  return {
    ...explanation,
    reason: `${reason} ${MAY_HAVE_HAPPENED}`,
    next_action: `${next_action} ${MAY_HAVE_HAPPENED}`,
  };
}

function askToWait(state: MissionState, why: "cancelled" | "dependencies"): Explanation {
  const note = state.cancelled?.note;
  const reason = why === "cancelled"
    ? `A person cancelled it${note ? `: ${quote(note)}` : ""}.`
    : `It comes after ${quote(state.task?.after.join(", "))}, and not all of that is done.`;
  return { reason, next_action: "Do no work on it.", suggested_events: [] };
}

function askToReconcile(state: MissionState, { id }: Attempt, action: Action): Explanation {
  const instruction = quote(action.instruction);
  const key = quote(id);
  return {
    reason: `Begin ${key} is open: its action may or may not have happened.`,
    next_action: `If you have only just recorded this begin, do its action once: ${instruction}. ` +
      `Otherwise do not repeat it: inspect the external operation, whose idempotency key is ${key}. ` +
      `Then call record with revision ${state.revision} and the suggested events, filling in the stage that you see and the outcome (ok, failed or unknown); ` +
      "after an interruption add duration_seconds, or the whole gap is charged to the budget.",
    suggested_events: [
      { id: `end-r${state.revision + 1}`, kind: "end", begin_id: id, outcome: null, evidence: null },
      suggestedObservation(state, "stage"),
    ],
  };
}

function explainDecision(state: MissionState, decided: Decision): Explanation {
  const { requested, stage } = state.facts;
  switch (decided.decision) {
    case "reconcile":
      return askToReconcile(state, decided.attempt, decided.action);
    case "observe":
      return askFor(state, decided.fact, whyObserve(state, decided.fact, decided.why));
    case "complete":
      return {
        reason: whyComplete(state, decided.receipt),
        next_action: "Nothing is left to do. Call lesson to export what was learnt.",
        suggested_events: [],
      };
    case "wait": {
      if ("why" in decided) return askToWait(state, decided.why);
      const reason = `The work is at ${quote(stage?.value)}, and only ${quote(requested?.value)} was requested.`;
      const asked = askFor(state, "requested", reason);
      return { ...asked, next_action: `Do no more work until the principal requests it. ${asked.next_action}` };
    }
    case "escalate":
      return askFor(state, decided.fact, whyEscalate(state, decided.fact, decided.action) + reversalNotice(state));
    case "repair": {
      const finding = quote(decided.receipt.evidence);
      const reason = `${quote(decided.receipt.source)} answered needs-work: ${finding}.${reversalNotice(state)}`;
      return askToWork(state, reason, `repair what the observer found: ${finding}`);
    }
    case "act": {
      const reason = `The work is at ${quote(stage?.value)}, and ${quote(requested?.value)} is requested.`;
      return askToWork(state, reason, `do this: ${quote(decided.action.instruction)}`);
    }
  }
}

export function explain(state: MissionState, decided: Decision): Explanation {
  const explanation = withInterruptionWarning(state, decided, explainDecision(state, decided));
  const notices = latenessNotice(state) + overrulingNotice(state) + amendmentNotice(state);
  return { ...explanation, reason: explanation.reason + notices };
}
