import type { Action, Mission } from "./definition.ts";
import type { Actor, End, Fact, Overruling, Task, Verifier, Voice } from "./events.ts";
import { PRIORITIES } from "./limits.ts";

/** A point in a mission's history. Ties in time are broken by journal position. */
export interface HistoryPoint {
  time: number;
  position: number;
}

export interface Observation extends HistoryPoint, Voice {
  id: string;
  value: string | number;
  source: string;
  evidence: string;
}

/** A receipt that was fresh at its event's time. */
export interface TimelyReceipt extends Observation {
  /** What its author was to the worker when it was recorded. */
  verifier: Verifier;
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
  /** The ties of whoever began it or ended it. */
  ties: string[];
}

export interface EndedAttempt
  extends Attempt, Pick<End, "outcome" | "given_up" | "unverified_reason" | "check_states"> {
  ended: HistoryPoint;
}

export interface Note extends Voice {
  text: string;
  at: number;
}

/** Everything that the rules need. Its size depends on the definition alone, never on the length of the history. */
export interface MissionState {
  mission: Mission;
  /** With its present `after` and `priority`. */
  task?: Task;
  /** What the task came after when it was added. Absent until that has been changed. */
  first_after?: string[];
  /** When the task last went to the back of the queue. */
  requeued_at?: number;
  /** A person's latest words for what is wanted. */
  amended?: { title?: string; details?: string; position: number };
  cancelled?: { note?: string };
  /** The latest few, oldest first. */
  notes?: Note[];
  revision: number;
  /** The time of the last event; absent until there is one. */
  last_at?: number;
  facts: Partial<Record<Fact, Observation>>;
  /** The latest timely receipt. No earlier one can count unless this one does, so no other is kept. */
  timely_receipt?: TimelyReceipt;
  /** The needs-work receipts on the last delivery that their authors have not withdrawn, oldest first. */
  objections?: TimelyReceipt[];
  /** A person's acceptance. Only a person takes it back. */
  accepted_by_person?: TimelyReceipt;
  /** A person has sent the work back, so from then on only a person completes it. */
  rejected_by_person?: true;
  /** Why the latest event, a receipt, had no effect. */
  overruled?: Overruling;
  /** When the work arrived at the final stage. Absent while it is at any other. */
  final_reached?: HistoryPoint;
  open_begin?: Attempt;
  last_attempt?: EndedAttempt;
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

/** Whether a receipt is later than the final stage and the last attempt, and so speaks of the work as it now is. */
export function speaksOfPresentWork({ final_reached, last_attempt }: MissionState, receipt: HistoryPoint): boolean {
  return final_reached !== undefined && isAfter(receipt, final_reached) && isAfter(receipt, last_attempt?.ended);
}

/** The receipt that decides. Reporting the stages again sheds no objection: only a new delivery does. */
export function countingReceipt(state: MissionState): TimelyReceipt | undefined {
  const { timely_receipt: latest, accepted_by_person, objections, final_reached } = state;
  if (accepted_by_person) return accepted_by_person;
  if (final_reached && objections?.length) return objections.at(-1);
  return latest && speaksOfPresentWork(state, latest) ? latest : undefined;
}

export function titleOf({ amended, mission }: MissionState): string {
  return amended?.title ?? mission.objective;
}

export function detailsOf({ amended, task }: MissionState): string | undefined {
  return amended?.details ?? task?.details;
}

/** Undefined for a mission with stages, which is in no queue. */
export function priorityOf({ task }: MissionState): number | undefined {
  return task && (task.priority ?? PRIORITIES.usual);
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
