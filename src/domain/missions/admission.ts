import { Refusal } from "../../platform/refusal.ts";
import { isPersonsToGive, overrulingOf } from "./authority.ts";
import { eventTime, isOwnTime, observedTime } from "./clocks.ts";
import { decide, fitsBudget } from "./decision.ts";
import type { Action } from "./definition.ts";
import { type Actor, type Fact, RECEIPTS, type RecordedEvent, SOURCE_ROLES, type Voice } from "./events.ts";
import { ASK_THE_PERSON, explain } from "./explanation.ts";
import { evolve } from "./fold.ts";
import { MAX_QUANTITY } from "./limits.ts";
import type { MissionState } from "./state.ts";
import type { SubmittedEvent } from "./submitted_events.ts";

/** What the journal knows about a batch beyond its events. */
export interface BatchOrigin extends Voice {
  now: number;
  batch: string;
  /** A mission that this one comes after is not done. */
  isHeldBack?: boolean;
}

function checkedValue({ mission, task }: MissionState, fact: Fact, value: string | number): string | number {
  if (task && SOURCE_ROLES[fact] === "principal") {
    throw new Refusal("INVALID_ARGUMENTS", `a task takes no ${fact}: it has no budget, and only a person withdraws it`);
  }
  if (fact === "budget") {
    const limit = Number(value);
    if (limit >= 0 && limit <= MAX_QUANTITY) return limit;
    throw new Refusal("INVALID_ARGUMENTS", `value of budget must be a number from 0 to ${MAX_QUANTITY}`);
  }
  const allowed = fact === "receipt" ? RECEIPTS : mission.stages;
  if (allowed.includes(String(value))) return String(value);
  throw new Refusal("INVALID_ARGUMENTS", `value of ${fact} must be one of: ${allowed.join(", ")}`);
}

function requireSource({ mission }: MissionState, fact: Fact, source: string): void {
  const role = SOURCE_ROLES[fact];
  const expected = mission.sources[role];
  if (source === expected) return;
  throw new Refusal("SOURCE_NOT_AUTHORISED", `${fact} comes from the ${role}, "${expected}", not from "${source}"`, {
    expected_source: expected,
  });
}

function requireBinding({ mission: { bindings = {} } }: MissionState, source: string, actor: Actor | undefined): void {
  if (!Object.hasOwn(bindings, source)) return;
  if (actor && !actor.weak && bindings[source]?.includes(actor.uuid)) return;
  throw new Refusal("SOURCE_NOT_AUTHORISED", `only the agents bound to "${source}" may speak for it`, {
    next_action: "Have one of those agents record it, with the client_session_id of a strong identity.",
  });
}

/** Repeating what the person gave is harmless, and changes nothing. */
function requireNoPersonsWord(state: MissionState, fact: Fact, value: string | number): void {
  const given = state.facts[fact]?.value;
  if (!isPersonsToGive(state, fact) || value === given) return;
  throw new Refusal("SOURCE_NOT_AUTHORISED", `a person set ${fact} to ${JSON.stringify(given)}`, {
    next_action: ASK_THE_PERSON,
  });
}

function permittedAction(state: MissionState, named: string | undefined, at: number, isHeldBack?: boolean): Action {
  const decided = decide(state, at, isHeldBack);
  const refuse = (why: string): Refusal =>
    new Refusal("BEGIN_NOT_PERMITTED", why, {
      decision: decided.decision,
      next_action: explain(state, decided).next_action,
    });
  if (decided.decision !== "act" && decided.decision !== "repair") {
    throw refuse(`the decision is ${decided.decision}: ${explain(state, decided).reason}`);
  }
  if (named === undefined) return decided.action;
  const action = state.mission.actions.find(({ id }) => id === named);
  if (!action) throw refuse(`this mission has no action "${named}"; the recommended one is "${decided.action.id}"`);
  // A repair may have to start again from any earlier step.
  if (decided.decision === "act" && action.from !== decided.action.from) {
    throw refuse(`action "${named}" does not start from the current stage, "${decided.action.from}"`);
  }
  if (!fitsBudget(state, action)) throw refuse(`action "${named}" would exceed the budget`);
  return action;
}

function admit(state: MissionState, event: SubmittedEvent, origin: BatchOrigin): RecordedEvent {
  const { now, batch, actor, ties, isHeldBack } = origin;
  const at = eventTime(state, event.at, now);
  const stamp = { at, batch, actor, ties };
  const recorded_at = at === now ? undefined : now;
  switch (event.kind) {
    case "observe": {
      requireSource(state, event.fact, event.source);
      requireBinding(state, event.source, actor);
      const value = checkedValue(state, event.fact, event.value);
      requireNoPersonsWord(state, event.fact, value);
      const observed_at = observedTime(event.observed_at, at, now);
      // A mission's own clock cannot be compared with ours, so its receipts are never late.
      const mayBeLate = event.fact === "receipt" && !isOwnTime(at);
      const overruled = event.fact === "receipt" ? overrulingOf(state, stamp, value === "accepted") : undefined;
      return { ...event, ...stamp, value, observed_at, recorded_at: mayBeLate ? recorded_at : undefined, overruled };
    }
    case "begin":
      return { ...event, ...stamp, action: permittedAction(state, event.action, at, isHeldBack).id, recorded_at };
    case "end": {
      const open = state.open_begin?.id;
      if (open === event.begin_id) return { ...event, ...stamp };
      const instead = open === undefined ? "no begin is open" : `the open begin is "${open}"`;
      throw new Refusal("BEGIN_NOT_OPEN", `begin_id is "${event.begin_id}", but ${instead}`);
    }
  }
}

/** Checks each event against the state that the one before left, and stamps it. One refusal refuses the batch. */
export function admitBatch(
  state: MissionState,
  events: readonly SubmittedEvent[],
  origin: BatchOrigin,
): RecordedEvent[] {
  return events.map((event, index) => {
    try {
      const admitted = admit(state, event, origin);
      state = evolve(state, admitted);
      return admitted;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const message = `events[${index}] was refused, so nothing in this batch was recorded: ${error.message}`;
      throw new Refusal(error.code, message, { ...error.details, event_id: event.id });
    }
  });
}
