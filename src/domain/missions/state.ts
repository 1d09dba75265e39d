import type { Action, Mission } from "./definition.ts";
import type { Actor, Fact } from "./events.ts";

/** A point in a mission's history. Ties in time are broken by journal position. */
export interface HistoryPoint {
  time: number;
  position: number;
}

export interface Observation extends HistoryPoint {
  id: string;
  value: string | number;
  source: string;
  evidence: string;
  actor?: Actor;
}

/** A receipt that was fresh at its event's time. */
export interface TimelyReceipt extends Observation {
  /** The value of the counting receipt that this one overturned. */
  reverses?: string | number;
  /** Its real age when it reached the store. Present only if that was too old, so that it counts by a backdated `at`. */
  late_age_seconds?: number;
}

export interface Attempt {
  id: string;
  action: string;
  begun: HistoryPoint;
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
  /** The latest timely receipt. No earlier one can count unless this one does, so no other is kept. */
  timely_receipt?: TimelyReceipt;
  /** When the work arrived at the final stage. Absent while it is at any other. */
  final_reached?: HistoryPoint;
  open_begin?: Attempt;
  last_attempt?: Attempt & { ended: HistoryPoint };
  /** Since the last advance or acceptance, or since the principal changed the request or answered an escalation. */
  attempts_without_progress: number;
  spent: number;
  /** Known durations per action, in the order of `mission.actions`. */
  durations: { count: number; total_seconds: number }[];
}

export function isAfter(a: HistoryPoint, b: HistoryPoint | undefined): boolean {
  return !b || a.time > b.time || (a.time === b.time && a.position > b.position);
}

export function stageIndex({ mission }: MissionState, stage: Observation): number {
  return mission.stages.indexOf(String(stage.value));
}

export function actionOf({ mission }: MissionState, attempt: Attempt): Action {
  return mission.actions.find(({ id }) => id === attempt.action) as Action;
}

/** The receipt that speaks of the work as it now is: timely, and later than the final stage and the last attempt. */
export function countingReceipt(state: MissionState): TimelyReceipt | undefined {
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
