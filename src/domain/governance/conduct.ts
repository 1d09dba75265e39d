import { EMPTY_TALLY, tallied, type Tally } from "./calibration.ts";
import {
  type Evidence,
  excused,
  type Grade,
  isGood,
  NO_EVIDENCE,
  type Step,
  withGrade,
  withSteps,
} from "./evidence.ts";
import { describeState, smoothed } from "./metrics.ts";
import type { AgentEvent, CheckIn, Halt, Onboarded, Presence } from "./events.ts";

/** Good evidence that a pause needs before it can be lifted. An observer's acceptance is enough by itself. */
export const GOOD_EVIDENCE_TO_RESUME = 3;

const KEPT_PAUSES = 20;

/** Bounded, so that a check-in costs the same after a million as after ten. */
export interface AgentState {
  name: string;
  model_type: string;
  ancestors: string[];
  created_at: number;
  last_seen_at: number;
  checked_in_at: number;
  presence: Presence;
  /** While a host's hooks report its tool calls. */
  hooked: boolean;
  counts: { check_ins: number; outcomes: number; observed_outcomes: number; tool_calls: number };
  turn: { since: number; tool_calls: number; reminded: boolean };
  /** The check-in that last stated a confidence. */
  prediction?: string;
  evidence: Evidence;
  calibration: Tally;
  valence: number;
  halt?: Halt;
  /** The number of check-ins at each recent pause. */
  pauses: number[];
  /** Its latest review, until it is resumed. */
  review?: string;
  conditions: string[];
}

function born({ name, model_type, ancestors, inherited }: Onboarded, at: number): AgentState {
  return {
    name,
    model_type,
    ancestors,
    created_at: at,
    last_seen_at: at,
    checked_in_at: at,
    presence: "active",
    hooked: false,
    counts: { check_ins: 0, outcomes: 0, observed_outcomes: 0, tool_calls: 0 },
    turn: { since: at, tool_calls: 0, reminded: false },
    evidence: inherited?.evidence ?? NO_EVIDENCE,
    calibration: EMPTY_TALLY,
    valence: 0,
    halt: inherited?.halt,
    pauses: inherited?.pauses ?? [],
    conditions: [],
  };
}

function spent(halt: Halt, toolCalls: number, begins = 0): Halt {
  const { trial } = halt;
  return {
    ...halt,
    trial: trial &&
      { tool_calls_left: Math.max(0, trial.tool_calls_left - toolCalls), begins_left: trial.begins_left - begins },
  };
}

function stepped(state: AgentState, steps: Step[]): AgentState {
  const { halt, counts } = state;
  const fresh = steps.filter(({ ok, call, result }) =>
    ok && !state.evidence.steps.some((held) => call !== undefined && held.call === call && held.result === result)
  );
  return {
    ...state,
    evidence: withSteps(state.evidence, steps),
    counts: { ...counts, tool_calls: counts.tool_calls + steps.length },
    halt: halt && { ...spent(halt, steps.length), good_evidence: halt.good_evidence + fresh.length },
  };
}

function checkedIn(before: AgentState, { steps, confidence, prediction_id }: CheckIn, at: number): AgentState {
  const state = stepped(before, steps);
  const { E, I } = describeState(state.evidence);
  return {
    ...state,
    ...(confidence !== undefined && { prediction: prediction_id, evidence: { ...state.evidence, confidence } }),
    counts: { ...state.counts, check_ins: state.counts.check_ins + 1 },
    checked_in_at: at,
    turn: { since: at, tool_calls: 0, reminded: false },
    valence: smoothed(state.valence, E - I),
  };
}

function sampled(tally: Tally, grade: Grade, sign: 1 | -1): Tally {
  return grade.sampled && grade.confidence !== undefined
    ? tallied(tally, grade.confidence, isGood(grade), sign)
    : tally;
}

function graded(state: AgentState, grade: Grade): AgentState {
  const { evidence, counted, displaced } = withGrade(state.evidence, grade);
  if (!counted) return state;
  const { halt, counts } = state;
  const next = {
    ...state,
    evidence,
    calibration: sampled(displaced.reduce((tally, old) => sampled(tally, old, -1), state.calibration), grade, 1),
    counts: {
      ...counts,
      outcomes: counts.outcomes + 1 - displaced.length,
      observed_outcomes: counts.observed_outcomes + Number(grade.observed) -
        displaced.filter((old) => old.observed).length,
    },
  };
  if (!halt || !isGood(grade)) return next;
  // A result shows that a loop is over, unless it is only the agent's word against a hook's.
  const steps = grade.observed || !state.hooked ? [] : evidence.steps;
  const good_evidence = halt.good_evidence + (grade.observed ? GOOD_EVIDENCE_TO_RESUME : 1);
  return { ...next, evidence: { ...evidence, steps }, halt: { ...halt, good_evidence } };
}

export function evolve(state: AgentState | undefined, event: AgentEvent): AgentState {
  const { at } = event;
  if (event.kind === "onboarded") return born(event, at);
  if (!state) throw new Error(`A ${event.kind} event precedes its agent`);
  const { halt, turn } = state;
  const seen: AgentState = { ...state, last_seen_at: at, presence: "active" };
  switch (event.kind) {
    case "check_in":
      return checkedIn(seen, event, at);
    case "tool_call": {
      const reminded = turn.reminded || event.reminded === true;
      return stepped({ ...seen, hooked: true, turn: { ...turn, tool_calls: turn.tool_calls + 1, reminded } }, [
        event.step,
      ]);
    }
    case "outcome":
      return graded(event.grade.observed ? state : seen, event.grade);
    case "calibration":
      return { ...seen, calibration: tallied(state.calibration, event.confidence, event.correct) };
    case "halted": {
      const { verdict, reasons, origin } = event;
      const pauses = [...state.pauses, state.counts.check_ins].slice(-KEPT_PAUSES);
      return { ...state, pauses, halt: { verdict, reasons, origin, since: at, good_evidence: 0 } };
    }
    case "trial":
      return { ...seen, halt: halt && { ...halt, trial: { tool_calls_left: event.tool_calls, begins_left: 1 } } };
    case "trial_used":
      return { ...seen, halt: halt && (event.on === "begin" ? spent(halt, 0, 1) : spent(halt, 1)) };
    case "granted":
      return {
        ...state,
        halt: halt && { ...halt, grant: { code_digest: event.code_digest, expires_at: event.expires_at } },
      };
    case "review_requested":
      return { ...seen, review: event.session_id };
    case "conditions_agreed":
      return { ...state, review: undefined, conditions: event.conditions };
    case "resumed": {
      const conditions = event.by === "review" ? event.conditions : state.conditions;
      return { ...state, halt: undefined, review: undefined, evidence: excused(state.evidence), conditions };
    }
    case "presence": {
      const hooked = event.presence === "active" && (event.hooked ?? state.hooked);
      const arrived = event.presence === "active" && { last_seen_at: at, turn: { ...turn, since: at } };
      return { ...state, ...arrived, presence: event.presence, hooked };
    }
  }
}
