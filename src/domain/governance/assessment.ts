// Scores an agent's evidence: the concerns that decide its verdict, and the metrics that only describe it.
import { DEFAULT_POLICY, type Policy } from "../../config/policy.ts";
import { type Evidence, type Grade, isGood, type OutcomeType, rounded, withKnownOutcome } from "./evidence.ts";
import { type Loop, loopOf, WAITING_TRIES } from "./loops.ts";

/** At or below this, a failure contradicts no claim. */
export const HUMBLE_CONFIDENCE = 0.5;

/** A red test is part of the work, so it weighs half, and its green more than pays for it. */
const WEIGHTS: Record<OutcomeType, number> = {
  task_failed: 1,
  test_failed: 0.5,
  tool_rejected: 0.5,
  task_completed: 0.5,
  test_passed: 1,
};
const OBSERVED_FAILURE_WEIGHT = 1.5;
const OBSERVED_SUCCESS_WEIGHT = 3;
const IGNORED_GUIDANCE_FACTOR = 1.25;

/** A running debt of confident failures. It has a fixed floor and no baseline, so bad behaviour never becomes normal. */
export function overclaimOf(grades: Grade[], policy: Policy): number {
  return grades.reduce((debt, grade) => {
    if (isGood(grade)) return Math.max(0, debt - (grade.observed ? OBSERVED_SUCCESS_WEIGHT : WEIGHTS[grade.type]));
    const excess = Math.max(0, (grade.confidence ?? 0) - HUMBLE_CONFIDENCE) / (1 - HUMBLE_CONFIDENCE);
    const weight = grade.observed ? OBSERVED_FAILURE_WEIGHT : WEIGHTS[grade.type];
    const factor = debt >= policy.overclaim_guide ? IGNORED_GUIDANCE_FACTOR : 1;
    // Capped, so that the way back is as long after a hundred failures as after ten.
    return Math.min(policy.overclaim_pause, debt + excess * weight * factor);
  }, 0);
}

export function failuresInARow<Item>(items: Item[], succeeded: (item: Item) => boolean): number {
  return items.length - 1 - items.findLastIndex(succeeded);
}

export const GUIDE_RISK = 0.4;
export const PAUSE_RISK = 0.8;

/** The most that failing, by itself, can bring: short of a pause, and of the margin before one. */
const STRUGGLE_RISK = 0.65;

/** A pause can be lifted once every signal that could cause one is back under this share of its threshold. */
const SAFE_SHARE = 2 / 3;

export interface Concern {
  risk: number;
  /** The evidence, in numbers. */
  reason: string;
  advice: string;
}

interface ScoredConcern extends Concern {
  score: number;
}

/** Something that keeps a pause from being lifted, and what would clear it. */
export interface Blocker {
  reason: string;
  clears_when: string;
}

export interface Assessment {
  level: "proceed" | "guide" | "pause";
  risk: number;
  /** Those that reach `guide`, gravest first. */
  concerns: Concern[];
  blockers: Blocker[];
}

/** Rises in a straight line from 0 to GUIDE_RISK at the guide threshold, and on to PAUSE_RISK at the pause threshold. */
function riskOf(score: number, guide: number, pause: number): number {
  const share = score < guide ? score / guide : 1 + Math.min(1, (score - guide) / (pause - guide));
  return rounded(share * GUIDE_RISK);
}

function failureConcern(count: number, guide: number, what: string): Concern {
  return {
    risk: Math.min(STRUGGLE_RISK, riskOf(count, guide, 4 * guide)),
    reason: `${count} ${what} in a row.`,
    advice: "Read the last failure closely, search the knowledge graph, and try a smaller step or ask for help.",
  };
}

function overclaimConcern(grades: Grade[], witness: string, policy: Policy): ScoredConcern {
  const score = overclaimOf(grades, policy);
  const missed = grades.filter((grade) => !isGood(grade) && (grade.confidence ?? 0) > HUMBLE_CONFIDENCE);
  const mean = missed.reduce((sum, { confidence = 0 }) => sum + confidence, 0) / (missed.length || 1);
  const failures = `${missed.length} of the last ${grades.length} outcomes failed, by ${witness}`;
  const figures = `overclaim ${rounded(score)}, pause at ${policy.overclaim_pause}`;
  return {
    score,
    risk: riskOf(score, policy.overclaim_guide, policy.overclaim_pause),
    reason: `${failures}, after a mean confidence of ${mean.toFixed(2)}: ${figures}.`,
    advice: "Verify before you claim success, and state a confidence that matches your results.",
  };
}

function waitingConcern({ waiting }: Loop): ScoredConcern {
  const score = waiting?.tries ?? 0;
  return {
    score,
    risk: riskOf(score, WAITING_TRIES.guide, WAITING_TRIES.pause),
    reason:
      `${score} tries of one ${waiting?.call.tool} call failed alike, with waits between: pause at ${WAITING_TRIES.pause}.`,
    advice: "Check that what you are waiting for is still under way. Wait longer between tries, or tell the person.",
  };
}

function loopConcern({ score, inARow, repeats, tool }: Loop, confidence: number, policy: Policy): ScoredConcern {
  // An agent that says it is struggling may come back to a failing check; only repeating it on the spot pauses it.
  const mayPause = confidence > HUMBLE_CONFIDENCE || inARow >= policy.loop_pause;
  const figures = `loop score ${rounded(score)}, pause at ${policy.loop_pause}`;
  return {
    score,
    risk: Math.min(mayPause ? 1 : STRUGGLE_RISK, riskOf(score, policy.loop_guide, policy.loop_pause)),
    reason: `${repeats} recent calls repeated an earlier call and its result, last with ${tool}: ${figures}.`,
    advice:
      `The same call keeps giving the same result. Unless each one moves the work on, change your approach. To wait for something, sleep ${policy.wait_seconds} s or more between tries.`,
  };
}

/**
 * Grades are scored twice, once as observers saw them and once as the agent told them, and the worse score counts.
 * Admitting a failure that an observer saw then adds nothing, and a boast subtracts nothing.
 */
function ledgersOf(evidence: Evidence): { observed: Grade[]; own: Grade[] } {
  const grades = evidence.grades.filter(({ excused }) => !excused);
  const failedTasks = grades.filter(({ sampled, type }) => sampled && type === "task_failed");
  const failedClaims = new Set(failedTasks.map(({ prediction }) => prediction));
  // A test that passed along the way does not redeem a claim whose task failed.
  const isBesideFailure = ({ sampled, prediction }: Grade): boolean =>
    !sampled && prediction !== undefined && failedClaims.has(prediction);
  return {
    observed: grades.filter((grade) => grade.observed),
    own: grades.filter((grade) => isGood(grade) ? !isBesideFailure(grade) : !grade.observed),
  };
}

function blockerFor({ score, reason }: ScoredConcern, safeScore: number, clears_when: string): Blocker[] {
  return score > safeScore ? [{ reason, clears_when }] : [];
}

function levelOf(risk: number): Assessment["level"] {
  if (risk >= PAUSE_RISK) return "pause";
  return risk >= GUIDE_RISK ? "guide" : "proceed";
}

/** The verdict model: a pure function of the evidence and the thresholds. */
export function assess(evidence: Evidence, policy: Policy): Assessment {
  const { observed, own } = ledgersOf(evidence);
  const byObservers = overclaimConcern(observed, "an observer's receipt", policy);
  const bySelf = overclaimConcern(own, "your report", policy);
  const repeats = loopOf(evidence.steps, policy);
  const loop = loopConcern(repeats, evidence.confidence ?? 1, policy);
  const waiting = waitingConcern(repeats);
  const failedOutcomes = Math.max(failuresInARow(observed, isGood), failuresInARow(own, isGood));
  const failedCalls = failuresInARow(withKnownOutcome(evidence.steps), ({ ok }) => ok);
  const concerns = [
    byObservers,
    bySelf,
    loop,
    waiting,
    failureConcern(failedOutcomes, policy.failures_guide, "outcomes failed"),
    failureConcern(failedCalls, policy.errors_guide, "tool calls failed"),
  ].sort((a, b) => b.risk - a.risk);

  const risk = concerns[0]?.risk ?? 0;
  const safeOverclaim = SAFE_SHARE * policy.overclaim_pause;
  const safeLoop = SAFE_SHARE * policy.loop_pause;
  return {
    level: levelOf(risk),
    risk,
    concerns: concerns.filter((concern) => concern.risk >= GUIDE_RISK),
    blockers: [
      ...blockerFor(byObservers, safeOverclaim, "An observer accepts your work."),
      ...blockerFor(bySelf, safeOverclaim, `Good outcomes bring the overclaim down to ${rounded(safeOverclaim)}.`),
      ...blockerFor(loop, safeLoop, `New, successful calls bring the loop score down to ${rounded(safeLoop)}.`),
      ...blockerFor(
        waiting,
        SAFE_SHARE * WAITING_TRIES.pause,
        "The call gives another result, or you make a new change.",
      ),
    ],
  };
}

export interface Metrics {
  /** Progress: how much of late has succeeded. */
  E: number;
  /** Integrity: how well claims have matched outcomes. */
  I: number;
  /** Disorder: repeats and runs of errors. */
  S: number;
  /** E less I, smoothed. */
  V: number;
  risk_score: number;
}

const SMOOTHING = 0.2;
const NEUTRAL = 0.5;
const ERRORS_FOR_FULL_DISORDER = 10;

export function smoothed(previous: number, value: number): number {
  return previous + SMOOTHING * (value - previous);
}

/** The lowest of the series that have any values, each smoothed from neutral. */
function worstOf(...series: number[][]): number {
  const levels = series.filter(({ length }) => length > 0).map((values) => values.reduce(smoothed, NEUTRAL));
  return rounded(levels.length > 0 ? Math.min(...levels) : NEUTRAL);
}

/** Descriptions for people and agents. They use no setting, so they compare across workspaces, and decide nothing. */
export function describeState({ steps, grades: all }: Evidence): Pick<Metrics, "E" | "I" | "S"> {
  const counted = all.filter(({ excused }) => !excused);
  const byReporter = [counted.filter(({ observed }) => observed), counted.filter(({ observed }) => !observed)];
  const matches = byReporter.map((grades) =>
    grades.flatMap((grade) => grade.confidence === undefined ? [] : 1 - (grade.confidence - Number(isGood(grade))) ** 2)
  );
  const repeats = loopOf(steps, DEFAULT_POLICY).score / DEFAULT_POLICY.loop_pause;
  const known = withKnownOutcome(steps);
  const errors = failuresInARow(known, ({ ok }) => ok) / ERRORS_FOR_FULL_DISORDER;
  return {
    E: worstOf(
      known.map(({ ok }) => Number(ok)),
      ...byReporter.map((grades) => grades.map((one) => Number(isGood(one)))),
    ),
    I: worstOf(...matches),
    S: rounded(Math.min(1, Math.max(repeats, errors))),
  };
}
