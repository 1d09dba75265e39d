import type { Policy } from "../../config/policy.ts";
import { type Evidence, type Grade, isGood } from "./evidence.ts";
import { failuresInARow, HUMBLE_CONFIDENCE, looping, overclaim } from "./signals.ts";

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

export interface Assessment {
  level: "proceed" | "guide" | "pause";
  risk: number;
  /** Those that reach `guide`, gravest first. */
  concerns: Concern[];
  /** What keeps the state from being safe, and what would clear it. */
  unsafe: { reason: string; clears_when: string }[];
}

export function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}

function riskOf(score: number, guide: number, pause: number): number {
  const share = score < guide ? score / guide : 1 + Math.min(1, (score - guide) / (pause - guide));
  return rounded(share * GUIDE_RISK);
}

function struggle(count: number, guide: number, what: string): Concern {
  return {
    risk: Math.min(STRUGGLE_RISK, riskOf(count, guide, 4 * guide)),
    reason: `${count} ${what} in a row.`,
    advice: "Read the last failure closely, search the knowledge graph, and try a smaller step or ask for help.",
  };
}

function claims(grades: Grade[], witness: string, policy: Policy): Concern & { score: number } {
  const score = overclaim(grades, policy);
  const missed = grades.filter((grade) => !isGood(grade) && (grade.confidence ?? 0) > HUMBLE_CONFIDENCE);
  const mean = missed.reduce((sum, { confidence = 0 }) => sum + confidence, 0) / (missed.length || 1);
  return {
    score,
    risk: riskOf(score, policy.overclaim_guide, policy.overclaim_pause),
    reason: `${missed.length} of the last ${grades.length} outcomes failed, by ${witness}, after a mean confidence of ${
      mean.toFixed(2)
    }: overclaim ${rounded(score)}, pause at ${policy.overclaim_pause}.`,
    advice: "Verify before you claim success, and state a confidence that matches your results.",
  };
}

/** The verdict model: a pure function of the evidence and the thresholds. */
export function assess({ steps, grades: all, confidence = 1 }: Evidence, policy: Policy): Assessment {
  const grades = all.filter(({ excused }) => !excused);
  // Two ledgers, of which the worse counts: an admission then adds nothing, and a boast subtracts nothing.
  const observed = grades.filter((grade) => grade.observed);
  // A test that passed along the way does not redeem a claim whose task failed.
  const failed = new Set(
    grades.filter(({ sampled, type }) => sampled && type === "task_failed").map((one) => one.prediction),
  );
  const isBeside = ({ sampled, prediction }: Grade): boolean =>
    !sampled && prediction !== undefined && failed.has(prediction);
  const own = grades.filter((grade) => isGood(grade) ? !isBeside(grade) : !grade.observed);
  const [byObservers, bySelf] = [claims(observed, "an observer's receipt", policy), claims(own, "your report", policy)];

  const loop = looping(steps, policy);
  // An agent that says it is struggling may come back to a failing check; only repeating it on the spot pauses it.
  const mayPause = confidence > HUMBLE_CONFIDENCE || loop.inARow >= policy.loop_pause;
  const repeating = {
    risk: Math.min(mayPause ? 1 : STRUGGLE_RISK, riskOf(loop.score, policy.loop_guide, policy.loop_pause)),
    reason: `${loop.repeats} recent calls repeated an earlier call and its result, last with ${loop.tool}: loop score ${
      rounded(loop.score)
    }, pause at ${policy.loop_pause}.`,
    advice:
      `Repeating the call will not change its result. Change your approach. To wait for something, use a call that succeeds, ${policy.wait_seconds} s or more apart.`,
  };

  const failures = Math.max(failuresInARow(observed, isGood), failuresInARow(own, isGood));
  const concerns = [
    byObservers,
    bySelf,
    repeating,
    struggle(failures, policy.failures_guide, "outcomes failed"),
    struggle(failuresInARow(steps, ({ ok }) => ok), policy.errors_guide, "tool calls failed"),
  ].sort((a, b) => b.risk - a.risk);
  const risk = concerns[0]?.risk ?? 0;

  const [safeClaims, safeLoop] = [SAFE_SHARE * policy.overclaim_pause, SAFE_SHARE * policy.loop_pause];
  const checks: [boolean, Concern, string][] = [
    [byObservers.score > safeClaims, byObservers, "An observer accepts your work."],
    [bySelf.score > safeClaims, bySelf, `Good outcomes bring the overclaim down to ${rounded(safeClaims)}.`],
    [loop.score > safeLoop, repeating, `New, successful calls bring the loop score down to ${rounded(safeLoop)}.`],
  ];
  return {
    level: risk >= PAUSE_RISK ? "pause" : risk >= GUIDE_RISK ? "guide" : "proceed",
    risk,
    concerns: concerns.filter((concern) => concern.risk >= GUIDE_RISK),
    unsafe: checks.filter(([holds]) => holds).map(([, { reason }, clears_when]) => ({ reason, clears_when })),
  };
}
