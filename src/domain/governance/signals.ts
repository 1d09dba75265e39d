import type { Policy } from "../../config/policy.ts";
import { type Grade, isGood, type OutcomeType, type ToolCall } from "./evidence.ts";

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

const RELAPSE_WEIGHT = 2;
/** Room above the threshold, so that a loop reported in a batch is not hidden by the few calls that follow it. */
const OVERSHOOT = 1;
const LOOK_BACK_STEPS = 30;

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

export interface Loop {
  score: number;
  /** How many steps at the end repeat the one before them. */
  inARow: number;
  /** The tool that was last repeated, and how many repeats the score holds. */
  tool: string;
  repeats: number;
}

export function loopOf(steps: ToolCall[], policy: Policy): Loop {
  const loop = { score: 0, inARow: 0, tool: "", repeats: 0 };
  const lastSeen = new Map<string | undefined, number>();
  steps.forEach((step, index) => {
    const seen = step.call === undefined ? undefined : lastSeen.get(step.call);
    const earlier = seen !== undefined && index - seen <= LOOK_BACK_STEPS ? steps[seen] : undefined;
    lastSeen.set(step.call, index);
    const same = earlier && step.result !== undefined && earlier.result === step.result && earlier.ok === step.ok;
    if (same && !(step.ok && step.at - earlier.at >= policy.wait_seconds)) {
      const atOnce = seen === index - 1;
      loop.score = Math.min(policy.loop_pause + OVERSHOOT, loop.score + (step.ok || atOnce ? 1 : RELAPSE_WEIGHT));
      Object.assign(loop, { inARow: atOnce ? loop.inARow + 1 : 0, tool: step.tool, repeats: loop.repeats + 1 });
      return;
    }
    loop.inARow = 0;
    // A failing call that now works wipes the slate, and a known call with a new result pays for one repeat.
    const relief = !earlier || same ? policy.loop_relief : earlier.ok ? 1 : Infinity;
    if (step.ok) loop.score = Math.max(0, loop.score - relief);
    if (loop.score === 0) loop.repeats = 0;
  });
  return loop;
}

export function failuresInARow<Item>(items: Item[], succeeded: (item: Item) => boolean): number {
  return items.length - 1 - items.findLastIndex(succeeded);
}
