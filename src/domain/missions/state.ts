import type { Action, Mission } from "./definition.ts";
import type { Actor, Begin, End, Fact, MissionEvent, Observe } from "./events.ts";

/** A point in a mission's history. Ties in time are broken by journal position. */
export interface Moment {
  time: number;
  position: number;
}

export interface Observation extends Moment {
  id: string;
  value: string | number;
  source: string;
  evidence: string;
  actor?: Actor;
}

export interface Attempt {
  id: string;
  action: string;
  begun: Moment;
  recorded_at: number;
  worker?: Actor;
}

/** Everything that the rules need. Its size depends on the definition alone, never on the length of the history. */
export interface MissionState {
  mission: Mission;
  revision: number;
  /** The time of the last event; absent until there is one. */
  last_at?: number;
  facts: Partial<Record<Fact, Observation>>;
  /** The latest receipt that was fresh when recorded. If any receipt counts, this one does. */
  timely_receipt?: Observation & { reverses?: string | number };
  /** When the final stage was first seen, since it was last seen elsewhere. */
  final_reached?: Moment;
  open_begin?: Attempt;
  last_attempt?: Attempt & { ended: Moment };
  attempts_without_progress: number;
  spent: number;
  /** Known durations per action, in the order of `mission.actions`. */
  durations: { count: number; total_seconds: number }[];
}

export function isAfter(a: Moment, b: Moment | undefined): boolean {
  return !b || a.time > b.time || (a.time === b.time && a.position > b.position);
}

export function stageIndex({ mission }: MissionState, stage: Observation): number {
  return mission.stages.indexOf(String(stage.value));
}

export function actionOf({ mission }: MissionState, attempt: Attempt): Action {
  return mission.actions.find(({ id }) => id === attempt.action) as Action;
}

export function countingReceipt(state: MissionState): MissionState["timely_receipt"] {
  const { timely_receipt: receipt, final_reached, last_attempt } = state;
  const counts = receipt && final_reached && isAfter(receipt, final_reached) && isAfter(receipt, last_attempt?.ended);
  return counts ? receipt : undefined;
}

/** Whose work a receipt speaks of. With no attempt on record, it is whoever reported the stage. */
export function workerOf({ last_attempt, facts }: MissionState): Actor | undefined {
  return last_attempt ? last_attempt.worker : facts.stage?.actor;
}

export function budgetLimit({ facts, mission }: MissionState): number {
  return Number(facts.budget?.value ?? mission.budget);
}

/** The mean of the action's known durations, or the definition's estimate until there is one. */
export function estimateSeconds(state: MissionState, action: Action): number {
  const known = state.durations[state.mission.actions.indexOf(action)];
  return known?.count ? known.total_seconds / known.count : action.estimate_seconds;
}

function withStage(state: MissionState, stage: Observation, previous: Observation | undefined): MissionState {
  const isFinal = stage.value === state.mission.stages.at(-1);
  const advanced = previous && stageIndex(state, stage) > stageIndex(state, previous);
  return {
    ...state,
    final_reached: isFinal ? state.final_reached ?? { time: stage.time, position: stage.position } : undefined,
    attempts_without_progress: advanced ? 0 : state.attempts_without_progress,
  };
}

function withTimelyReceipt(state: MissionState, receipt: Observation): MissionState {
  const earlier = countingReceipt(state);
  const reverses = earlier && earlier.value !== receipt.value ? earlier.value : undefined;
  const next = { ...state, timely_receipt: { ...receipt, reverses } };
  return countingReceipt(next)?.value === "accepted" ? { ...next, attempts_without_progress: 0 } : next;
}

function observed(state: MissionState, event: Observe): MissionState {
  const { id, fact, value, source, evidence, actor } = event;
  const observation = { id, value, source, evidence, actor, time: event.observed_at, position: state.revision };
  const timely = fact === "receipt" && event.at - event.observed_at <= state.mission.freshness_seconds;
  if (timely && isAfter(observation, state.timely_receipt)) state = withTimelyReceipt(state, observation);

  const held = state.facts[fact];
  if (!isAfter(observation, held)) return state;
  state = { ...state, facts: { ...state.facts, [fact]: observation } };
  if (fact === "requested") return { ...state, attempts_without_progress: 0 };
  return fact === "stage" ? withStage(state, observation, held) : state;
}

function begun(state: MissionState, { id, action, at, actor, recorded_at = at }: Begin): MissionState {
  return {
    ...state,
    open_begin: { id, action, begun: { time: at, position: state.revision }, recorded_at, worker: actor },
    // Counted at the begin, so that an advance seen before the end clears this attempt too.
    attempts_without_progress: state.attempts_without_progress + 1,
  };
}

function ended(state: MissionState, event: End): MissionState {
  const attempt = state.open_begin;
  if (!attempt) throw new Error(`End ${event.id} follows no begin`);
  const action = actionOf(state, attempt);
  const seconds = event.duration_seconds ?? event.at - attempt.begun.time;
  const measured = event.outcome === "unknown" ? -1 : state.mission.actions.indexOf(action);
  return {
    ...state,
    open_begin: undefined,
    last_attempt: { ...attempt, ended: { time: event.at, position: state.revision } },
    spent: state.spent + action.weight * seconds,
    durations: state.durations.map((known, index) =>
      index === measured ? { count: known.count + 1, total_seconds: known.total_seconds + seconds } : known
    ),
  };
}

/** Folds one admitted event into the state. */
export function evolve(before: MissionState | undefined, event: MissionEvent): MissionState {
  if (event.kind === "create") {
    const durations = event.mission.actions.map(() => ({ count: 0, total_seconds: 0 }));
    return { mission: event.mission, revision: 0, facts: {}, attempts_without_progress: 0, spent: 0, durations };
  }
  if (!before) throw new Error(`Event ${event.id} precedes its mission`);
  const state = { ...before, revision: before.revision + 1, last_at: event.at };
  if (event.kind === "observe") return observed(state, event);
  return event.kind === "begin" ? begun(state, event) : ended(state, event);
}
