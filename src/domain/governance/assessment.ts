import type { Policy } from "../../config/policy.ts";
import { type Evidence, type Grade, isGood, withKnownOutcome } from "./evidence.ts";
import { loopOf } from "./loops.ts";
import { rounded } from "./rounding.ts";
import { failuresInARow, HUMBLE_CONFIDENCE, overclaimOf } from "./signals.ts";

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

function loopConcern({ steps, confidence = 1 }: Evidence, policy: Policy): ScoredConcern {
  const { score, inARow, repeats, tool } = loopOf(steps, policy);
  // An agent that says it is struggling may come back to a failing check; only repeating it on the spot pauses it.
  const mayPause = confidence > HUMBLE_CONFIDENCE || inARow >= policy.loop_pause;
  const figures = `loop score ${rounded(score)}, pause at ${policy.loop_pause}`;
  return {
    score,
    risk: Math.min(mayPause ? 1 : STRUGGLE_RISK, riskOf(score, policy.loop_guide, policy.loop_pause)),
    reason: `${repeats} recent calls repeated an earlier call and its result, last with ${tool}: ${figures}.`,
    advice:
      `Repeating the call will not change its result. Change your approach. To wait for something, use a call that succeeds, ${policy.wait_seconds} s or more apart.`,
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
  const loop = loopConcern(evidence, policy);
  const failedOutcomes = Math.max(failuresInARow(observed, isGood), failuresInARow(own, isGood));
  const failedCalls = failuresInARow(withKnownOutcome(evidence.steps), ({ ok }) => ok);
  const concerns = [
    byObservers,
    bySelf,
    loop,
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
    ],
  };
}
