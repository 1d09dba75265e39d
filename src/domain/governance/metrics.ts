import { DEFAULT_POLICY } from "../../config/policy.ts";
import { type Evidence, isGood, withKnownOutcome } from "./evidence.ts";
import { loopOf } from "./loops.ts";
import { rounded } from "./rounding.ts";
import { failuresInARow } from "./signals.ts";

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
