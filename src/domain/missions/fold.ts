import { unknownEvent } from "../../store/unknown_event.ts";
import { withClockAccepted } from "./clock_correction.ts";
import { decide } from "./decision.ts";
import type { Mission } from "./definition.ts";
import type { Begin, End, Fact, MissionEvent, Observe } from "./events.ts";
import { actionOf, countingReceipt, isAfter, type MissionState, type Observation, stageIndex } from "./state.ts";

function initialState(mission: Mission): MissionState {
  const durations = mission.actions.map(() => ({ count: 0, total_seconds: 0 }));
  return { mission, revision: 0, facts: {}, attempts_without_progress: 0, spent: 0, durations };
}

function withAttemptsCleared(state: MissionState): MissionState {
  return { ...state, attempts_without_progress: 0 };
}

/**
 * Whether the mission was escalating for this fact. It is judged at the last event's time, because a principal may
 * answer hours later, when the snapshot has gone on to ask for stale facts.
 */
function answersEscalation(before: MissionState, fact: Fact, observation: Observation): boolean {
  // What was said before the last attempt ended cannot be an answer to that attempt's failure.
  if (!isAfter(observation, before.last_attempt?.ended)) return false;
  const decided = decide(before, before.last_at ?? observation.time);
  return decided.decision === "escalate" && decided.fact === fact;
}

function withStage(state: MissionState, stage: Observation, previous: Observation | undefined): MissionState {
  const isFinal = stage.value === state.mission.stages.at(-1);
  const arrival = state.final_reached ?? { time: stage.time, position: stage.position };
  const next = { ...state, final_reached: isFinal ? arrival : undefined };
  const advanced = previous && stageIndex(state, stage) > stageIndex(state, previous);
  return advanced ? withAttemptsCleared(next) : next;
}

function withReceiptIfTimely(state: MissionState, receipt: Observation, event: Observe): MissionState {
  const { freshness_seconds } = state.mission;
  const timely = event.at - event.observed_at <= freshness_seconds;
  if (!timely || !isAfter(receipt, state.timely_receipt)) return state;

  const earlier = countingReceipt(state);
  const reverses = earlier && earlier.value !== receipt.value ? earlier.value : undefined;
  const realAge = (event.recorded_at ?? event.at) - event.observed_at;
  const late_age_seconds = realAge > freshness_seconds ? realAge : undefined;
  const next = { ...state, timely_receipt: { ...receipt, reverses, late_age_seconds } };
  return countingReceipt(next)?.value === "accepted" ? withAttemptsCleared(next) : next;
}

function afterObserve(before: MissionState, event: Observe): MissionState {
  const { id, fact, value, source, evidence, actor } = event;
  const observation = { id, value, source, evidence, actor, time: event.observed_at, position: before.revision + 1 };
  const held = before.facts[fact];
  const replaces = isAfter(observation, held);
  const state = replaces ? { ...before, facts: { ...before.facts, [fact]: observation } } : before;
  // A receipt may count without being the latest, if the latest was stale when it was recorded.
  if (fact === "receipt") return withReceiptIfTimely(state, observation, event);
  if (!replaces) return state;
  if (fact === "stage") return withStage(state, observation, held);

  // The rest is the principal's word. Merely repeating it, as one must when it goes stale, allows no more attempts.
  const changesRequest = fact === "requested" && value !== held?.value;
  return changesRequest || answersEscalation(before, fact, observation) ? withAttemptsCleared(state) : state;
}

function afterBegin(before: MissionState, { id, action, at, actor, recorded_at = at }: Begin): MissionState {
  return {
    ...before,
    open_begin: { id, action, begun: { time: at, position: before.revision + 1 }, recorded_at, worker: actor },
    // Counted at the begin, so that an advance seen before the end clears this attempt too.
    attempts_without_progress: before.attempts_without_progress + 1,
  };
}

function withDuration({ durations }: MissionState, actionIndex: number, seconds: number): MissionState["durations"] {
  return durations.map((known, index) =>
    index === actionIndex ? { count: known.count + 1, total_seconds: known.total_seconds + seconds } : known
  );
}

function afterEnd(before: MissionState, event: End): MissionState {
  const attempt = before.open_begin;
  if (!attempt) throw new Error(`End ${event.id} follows no begin`);
  const action = actionOf(before, attempt);
  const actionIndex = before.mission.actions.indexOf(action);
  const seconds = event.duration_seconds ?? event.at - attempt.begun.time;
  return {
    ...before,
    open_begin: undefined,
    last_attempt: { ...attempt, ended: { time: event.at, position: before.revision + 1 } },
    spent: before.spent + action.weight * seconds,
    // An interrupted attempt spends budget, but says nothing of how long the action takes.
    durations: event.outcome === "unknown" ? before.durations : withDuration(before, actionIndex, seconds),
  };
}

/** Folds one admitted event into the state. A change to what this gives needs a new `version` in journal.ts. */
export function evolve(before: MissionState | undefined, event: MissionEvent): MissionState {
  if (event.kind === "create") return initialState(event.mission);
  if (!before) throw new Error(`Event ${event.id} precedes its mission`);
  const head = { revision: before.revision + 1, last_at: event.at };
  switch (event.kind) {
    case "observe":
      return { ...afterObserve(before, event), ...head };
    case "begin":
      return { ...afterBegin(before, event), ...head };
    case "end":
      return { ...afterEnd(before, event), ...head };
    case "clock_accepted":
      return { ...withClockAccepted(before, event), revision: head.revision };
    default:
      throw unknownEvent(event);
  }
}
