import type { Policy } from "../../config/policy.ts";
import { type Grade, isGood, type OutcomeType } from "./evidence.ts";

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
