import { unknownEvent } from "../../store/fold.ts";
import { type CalibrationBins, EMPTY_BINS, withSample } from "./calibration.ts";
import {
  type Claim,
  type Claims,
  NO_CLAIMS,
  withAttemptBegun,
  withAttemptEnded,
  withAttemptGraded,
  withClaim,
} from "./claims.ts";
import type { CheckIn, ConductEvent, Halt, Inheritance, Resumed, Timed } from "./events.ts";
import {
  type Evidence,
  excused,
  type Grade,
  isGood,
  NO_EVIDENCE,
  type ToolCall,
  withGrade,
  withToolCalls,
  withTurnEnded,
} from "./evidence.ts";
import { describeState, smoothed } from "./assessment.ts";

/** Good evidence that a pause needs before it can be lifted. An observer's acceptance is enough by itself. */
export const GOOD_EVIDENCE_TO_RESUME = 3;
const KEPT_PAUSES = 20;

/** What is known of how an agent works. It is bounded, so that a check-in costs the same after a million as after ten. */
export interface Conduct {
  checked_in_at: number;
  /** True while a host's hooks report its tool calls. */
  hooked: boolean;
  /** True when a hook has seen a call since the agent's own last check-in, so that its report would repeat it. */
  calls_were_seen: boolean;
  counts: { check_ins: number; outcomes: number; observed_outcomes: number; tool_calls: number };
  /** What has happened since the last check-in, for the reminder to check in. */
  turn: { since: number; tool_calls: number; reminded: boolean };
  /** The check-in that last stated a confidence. */
  prediction?: string;
  claims: Claims;
  /** The mission in which its attempt last began or ended. */
  latest_mission?: string;
  evidence: Evidence;
  calibration: CalibrationBins;
  /** The metric V. */
  valence: number;
  halt?: Halt;
  /** The number of check-ins at each recent pause. */
  pauses: number[];
  /** The ID of its latest review, until it is resumed. */
  review?: string;
  /** What its last review agreed that it would keep to. */
  conditions: string[];
}

const NO_TRIAL_LEFT = { tool_calls_left: 0, begins_left: 0 };

export function newConduct(inherited: Inheritance | undefined, at: number): Conduct {
  return {
    checked_in_at: at,
    hooked: false,
    calls_were_seen: false,
    counts: { check_ins: 0, outcomes: 0, observed_outcomes: 0, tool_calls: 0 },
    turn: { since: at, tool_calls: 0, reminded: false },
    claims: NO_CLAIMS,
    evidence: inherited?.evidence ?? NO_EVIDENCE,
    calibration: EMPTY_BINS,
    valence: 0,
    halt: inherited?.halt,
    pauses: inherited?.pauses ?? [],
    conditions: [],
  };
}

/** No child sheds a halt. It gets no share of a grant or of a trial, each of which was given to one agent. */
export function inheritanceFrom({ halt, evidence, pauses, counts }: Conduct): Inheritance | undefined {
  if (!halt) return undefined;
  return {
    halt: { ...halt, grant: undefined, trial: halt.trial && NO_TRIAL_LEFT },
    evidence,
    pauses: pauses.map((checkIns) => checkIns - counts.check_ins),
  };
}

/** The agent came to work. An arrival that no hook announced leaves `hooked` as it was. */
export function withArrival(conduct: Conduct, byHook: boolean, at: number): Conduct {
  return { ...conduct, hooked: byHook || conduct.hooked, turn: { ...conduct.turn, since: at } };
}

export function withDeparture(conduct: Conduct): Conduct {
  return { ...conduct, hooked: false };
}

function withHaltChanged(conduct: Conduct, changes: Partial<Halt>): Conduct {
  return conduct.halt ? { ...conduct, halt: { ...conduct.halt, ...changes } } : conduct;
}

function withTrialSpent(conduct: Conduct, toolCalls: number, begins: number): Conduct {
  const trial = conduct.halt?.trial;
  if (!trial) return conduct;
  const tool_calls_left = Math.max(0, trial.tool_calls_left - toolCalls);
  return withHaltChanged(conduct, { trial: { tool_calls_left, begins_left: trial.begins_left - begins } });
}

function withGoodEvidence(conduct: Conduct, amount: number): Conduct {
  return withHaltChanged(conduct, { good_evidence: (conduct.halt?.good_evidence ?? 0) + amount });
}

function withCallsMade(conduct: Conduct, calls: ToolCall[]): Conduct {
  const { evidence, counts } = conduct;
  const isRepeat = ({ call, result }: ToolCall): boolean =>
    call !== undefined && evidence.steps.some((held) => held.call === call && held.result === result);
  const newSuccesses = calls.filter((one) => one.ok && !isRepeat(one)).length;
  const counted = {
    ...conduct,
    evidence: withToolCalls(evidence, calls),
    counts: { ...counts, tool_calls: counts.tool_calls + calls.length },
  };
  return withGoodEvidence(withTrialSpent(counted, calls.length, 0), newSuccesses);
}

function withConfidenceStated(conduct: Conduct, claim: Claim, attempt: string | undefined): Conduct {
  return {
    ...conduct,
    prediction: claim.prediction,
    claims: withClaim(conduct.claims, claim, attempt),
    evidence: { ...conduct.evidence, confidence: claim.confidence },
  };
}

function withCheckIn(before: Conduct, event: Timed<CheckIn>): Conduct {
  const { steps, confidence, prediction_id: prediction, attempt, by_hook, at } = event;
  let conduct = withCallsMade(before, steps);
  if (confidence !== undefined) conduct = withConfidenceStated(conduct, { prediction, confidence }, attempt);
  const { E, I } = describeState(conduct.evidence);
  return {
    ...conduct,
    counts: { ...conduct.counts, check_ins: conduct.counts.check_ins + 1 },
    // Reported calls are kept only when no hook saw any, which means that the hooks have gone silent.
    hooked: conduct.hooked && steps.length === 0,
    calls_were_seen: conduct.calls_were_seen && by_hook === true,
    checked_in_at: at,
    turn: { since: at, tool_calls: 0, reminded: false },
    valence: smoothed(conduct.valence, E - I),
  };
}

function withHookedCall(conduct: Conduct, call: ToolCall, reminded: boolean): Conduct {
  const { since, tool_calls } = conduct.turn;
  const turn = { since, tool_calls: tool_calls + 1, reminded: conduct.turn.reminded || reminded };
  return withCallsMade({ ...conduct, hooked: true, calls_were_seen: true, turn }, [call]);
}

/** Counts a grade in, or with a sign of -1 takes back one that was displaced. */
function withGradeCounted(conduct: Conduct, grade: Grade, sign: 1 | -1): Conduct {
  const { outcomes, observed_outcomes } = conduct.counts;
  const counts = {
    ...conduct.counts,
    outcomes: outcomes + sign,
    observed_outcomes: observed_outcomes + (grade.observed ? sign : 0),
  };
  if (!grade.sampled || grade.confidence === undefined) return { ...conduct, counts };
  return { ...conduct, counts, calibration: withSample(conduct.calibration, grade.confidence, isGood(grade), sign) };
}

function withOutcome(before: Conduct, grade: Grade): Conduct {
  const { evidence, counted, displaced } = withGrade(before.evidence, grade);
  if (!counted) return before;
  const claims = grade.attempt ? withAttemptGraded(before.claims, grade.attempt) : before.claims;
  let conduct = { ...before, evidence, claims };
  for (const earlier of displaced) conduct = withGradeCounted(conduct, earlier, -1);
  conduct = withGradeCounted(conduct, grade, 1);
  if (!conduct.halt || !isGood(grade)) return conduct;

  // A good outcome shows that a loop is over, unless it is only the agent's word against a hook's.
  if (grade.observed || !conduct.hooked) conduct = { ...conduct, evidence: { ...evidence, steps: [] } };
  return withGoodEvidence(conduct, grade.observed ? GOOD_EVIDENCE_TO_RESUME : 1);
}

function withHalt(conduct: Conduct, event: Timed<Extract<ConductEvent, { kind: "halted" }>>): Conduct {
  const { verdict, reasons, origin, by_person, at } = event;
  const halt = { verdict, reasons, origin, since: at, good_evidence: 0 };
  // A person's pause is no fault of the agent's, so it does not count toward a reject. It leaves nothing to review.
  if (by_person) return { ...conduct, halt: { ...halt, by_person }, review: undefined };
  return { ...conduct, halt, pauses: [...conduct.pauses, conduct.counts.check_ins].slice(-KEPT_PAUSES) };
}

function withResume(conduct: Conduct, { by, conditions }: Resumed): Conduct {
  return {
    ...conduct,
    halt: undefined,
    review: undefined,
    evidence: excused(conduct.evidence),
    conditions: by === "review" ? conditions : conduct.conditions,
  };
}

export function evolveConduct(conduct: Conduct, event: Timed<ConductEvent>): Conduct {
  switch (event.kind) {
    case "check_in":
      return withCheckIn(conduct, event);
    case "tool_call":
      return withHookedCall(conduct, event.step, event.reminded ?? false);
    case "prompted":
      return { ...conduct, evidence: withTurnEnded(conduct.evidence) };
    case "outcome":
      return withOutcome(conduct, event.grade);
    case "calibration":
      return { ...conduct, calibration: withSample(conduct.calibration, event.confidence, event.correct) };
    case "attempt_began":
      return { ...conduct, claims: withAttemptBegun(conduct.claims, event.attempt), latest_mission: event.mission };
    case "attempt_ended":
      return { ...conduct, claims: withAttemptEnded(conduct.claims, event.attempt), latest_mission: event.mission };
    case "halted":
      return withHalt(conduct, event);
    case "trial":
      return withHaltChanged(conduct, { trial: { tool_calls_left: event.tool_calls, begins_left: 1 } });
    case "trial_taken":
      return withHaltChanged(conduct, { trial: NO_TRIAL_LEFT });
    case "trial_used":
      return event.on === "begin" ? withTrialSpent(conduct, 0, 1) : withTrialSpent(conduct, 1, 0);
    case "granted":
      return withHaltChanged(conduct, { grant: { code_digest: event.code_digest, expires_at: event.expires_at } });
    case "review_requested":
      return { ...conduct, review: event.session_id };
    case "conditions_agreed":
      return { ...conduct, review: undefined, conditions: event.conditions };
    case "resumed":
      return withResume(conduct, event);
    default:
      throw unknownEvent(event);
  }
}

/** Whether the agent itself made the event, which shows that it is at work. */
export function isOwnAct(event: ConductEvent): boolean {
  switch (event.kind) {
    case "check_in":
    case "tool_call":
    case "calibration":
    case "trial":
    case "trial_used":
    case "review_requested":
    case "attempt_began":
      return true;
    case "outcome":
      return !event.grade.observed;
    case "attempt_ended":
    case "halted":
    case "prompted":
    case "trial_taken":
    case "granted":
    case "conditions_agreed":
    case "resumed":
      return false;
  }
}
