import { clip } from "../../platform/text.ts";
import { unknownEvent } from "../../store/fold.ts";
import { isPersonsToGive, tiesOf } from "./authority.ts";
import { withClockAccepted } from "./clock_correction.ts";
import { decide } from "./decision.ts";
import type { Mission } from "./definition.ts";
import type { Amended, Begin, End, Fact, MissionEvent, Noted, Observe, Requeued, Task } from "./events.ts";
import { afterReceipt } from "./receipt_fold.ts";
import { actionOf, isAfter, type MissionState, type Observation, stageIndex } from "./state.ts";

/** The whole notes are in the events. */
const KEPT_NOTES = 5;
const KEPT_NOTE_CHARS = 600;
const KEPT_TIES = 200;

function initialState(mission: Mission): MissionState {
  const durations = mission.actions.map(() => ({ count: 0, total_seconds: 0 }));
  return { mission, revision: 0, facts: {}, attempts_without_progress: 0, spent: 0, durations };
}

/** Adding a task requests it, and says that nothing has been done. */
function initialTaskState(mission: Mission, task: Task): MissionState {
  const { stages, sources } = mission;
  const given = { id: "", evidence: "The task was added", time: task.added_at, position: 0 };
  const facts = {
    requested: { ...given, value: stages.at(-1) as string, source: sources.principal },
    stage: { ...given, value: stages[0] as string, source: sources.operator },
  };
  return { ...initialState(mission), task, facts, last_at: task.added_at };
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

function afterObserve(before: MissionState, event: Observe): MissionState {
  const { id, fact, value, source, evidence, actor, ties, by } = event;
  const point = { time: event.observed_at, position: before.revision + 1 };
  const observation = { id, value, source, evidence, actor, ties, by, ...point };
  if (fact === "receipt") return afterReceipt(before, observation, event);
  const held = before.facts[fact];
  if (!isAfter(observation, held) || (!by && isPersonsToGive(before, fact))) return before;
  const state = { ...before, facts: { ...before.facts, [fact]: observation } };
  if (fact === "stage") return withStage(state, observation, held);

  // The rest is the principal's word. Merely repeating it, as one must when it goes stale, allows no more attempts.
  const changesRequest = fact === "requested" && value !== held?.value;
  return changesRequest || answersEscalation(before, fact, observation) ? withAttemptsCleared(state) : state;
}

function afterBegin(before: MissionState, event: Begin): MissionState {
  const { id, action, at, actor, recorded_at = at } = event;
  const begun = { time: at, position: before.revision + 1 };
  return {
    ...before,
    open_begin: { id, action, begun, recorded_at, worker: actor, ties: tiesOf(event) },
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
  const { outcome, given_up, unverified_reason, check_states } = event;
  // An attempt that is given up delivers nothing, so what is there is still the earlier worker's, with its objections.
  const earlier = given_up ? before.last_attempt : undefined;
  const ties = [...new Set([...given_up ? earlier?.ties ?? [] : tiesOf(event), ...attempt.ties])].slice(0, KEPT_TIES);
  const ended = { time: event.at, position: before.revision + 1 };
  return {
    ...before,
    open_begin: undefined,
    last_attempt: {
      ...attempt,
      ties,
      ended,
      outcome,
      given_up,
      unverified_reason: unverified_reason ?? earlier?.unverified_reason,
      check_states,
    },
    objections: given_up ? before.objections : undefined,
    spent: before.spent + action.weight * seconds,
    // An interrupted attempt spends budget, but says nothing of how long the action takes.
    durations: event.outcome === "unknown" ? before.durations : withDuration(before, actionIndex, seconds),
  };
}

function afterNote(before: MissionState, { text, at, actor, by }: Noted): MissionState {
  const note = { text: clip(text, KEPT_NOTE_CHARS), at, actor, by };
  return { ...before, notes: [...before.notes ?? [], note].slice(-KEPT_NOTES) };
}

function withAfter(before: MissionState, after: string[] | undefined): MissionState {
  const { task, first_after = task?.after } = before;
  return task && after ? { ...before, first_after, task: { ...task, after: [...new Set(after)].sort() } } : before;
}

function afterAmend(before: MissionState, event: Amended): MissionState {
  const state = withAfter(before, event.after);
  const task = state.task && { ...state.task, priority: event.priority ?? state.task.priority };
  if (event.title === undefined && event.details === undefined) return { ...state, task };
  const { title = before.amended?.title, details = before.amended?.details } = event;
  return { ...state, task, amended: { title, details, position: before.revision + 1 } };
}

function afterRequeue(before: MissionState, { after, at }: Requeued): MissionState {
  return { ...withAfter(before, after && [...before.task?.after ?? [], ...after]), requeued_at: at };
}

/** Folds one admitted event into the state. A change to what this gives needs a new `version` in journal.ts. */
export function evolve(held: MissionState | undefined, event: MissionEvent): MissionState {
  if (event.kind === "create") {
    return event.task ? initialTaskState(event.mission, event.task) : initialState(event.mission);
  }
  if (!held) throw new Error(`Event ${event.id} precedes its mission`);
  const before = { ...held, overruled: undefined };
  const head = { revision: before.revision + 1, last_at: event.at };
  switch (event.kind) {
    case "observe":
      return { ...afterObserve(before, event), ...head };
    case "begin":
      return { ...afterBegin(before, event), ...head };
    case "end":
      return { ...afterEnd(before, event), ...head };
    case "note":
      return { ...afterNote(before, event), ...head };
    case "cancel":
      return { ...before, cancelled: { note: event.note }, ...head };
    case "amend":
      return { ...afterAmend(before, event), ...head };
    case "requeue":
      return { ...afterRequeue(before, event), ...head };
    case "clock_accepted":
      return { ...withClockAccepted(before, event), revision: head.revision };
    default:
      throw unknownEvent(event);
  }
}
