import type { Policy } from "../../config/policy.ts";
import { outcomeOf, type ToolCall } from "./evidence.ts";

/** Failing the same way again after other calls weighs more, because those calls brought nothing. */
const RELAPSE_WEIGHT = 2;
/** Room above the threshold, so that a loop reported in a batch is not hidden by the few calls that follow it. */
const OVERSHOOT = 1;
const LOOK_BACK_CALLS = 30;

export interface Loop {
  score: number;
  /** How many calls at the end repeat the one before them. */
  inARow: number;
  /** The tool that was last repeated, and how many repeats the score holds. */
  tool: string;
  repeats: number;
}

const NO_LOOP: Loop = { score: 0, inARow: 0, tool: "", repeats: 0 };

function isSameResult(earlier: ToolCall, call: ToolCall): boolean {
  return call.result !== undefined && earlier.result === call.result && outcomeOf(earlier) === outcomeOf(call);
}

function withRepeat(loop: Loop, call: ToolCall, atOnce: boolean, policy: Policy): Loop {
  const weight = outcomeOf(call) === "failed" && !atOnce ? RELAPSE_WEIGHT : 1;
  return {
    score: Math.min(policy.loop_pause + OVERSHOOT, loop.score + weight),
    inARow: atOnce ? loop.inARow + 1 : 0,
    tool: call.tool,
    repeats: loop.repeats + 1,
  };
}

/** How much a call that is no repeat takes off the score. `earlier` is the last run of the same call. */
function reliefOf(call: ToolCall, earlier: ToolCall | undefined, policy: Policy): number {
  if (!call.ok) return 0;
  if (!earlier || isSameResult(earlier, call)) return policy.loop_relief;
  // A failing call that now works ends the loop, and a new result of a call that worked pays for one repeat.
  return outcomeOf(earlier) === "failed" ? Infinity : 1;
}

function withRelief(loop: Loop, relief: number): Loop {
  const score = Math.max(0, loop.score - relief);
  return score === 0 ? NO_LOOP : { ...loop, score, inARow: 0 };
}

/**
 * Scores the calls that gave what they gave before. A change that the agent has not made before starts the count
 * afresh, since running a test again after a new edit is debugging. Going back to an earlier edit does not.
 */
export function loopOf(calls: ToolCall[], policy: Policy): Loop {
  let loop = NO_LOOP;
  let lastNewChange = -1;
  const lastRuns = new Map<string | undefined, number>();
  for (const [index, call] of calls.entries()) {
    const lastRun = call.call === undefined ? undefined : lastRuns.get(call.call);
    lastRuns.set(call.call, index);
    if (call.changes && lastRun === undefined) {
      lastNewChange = index;
      // What may have changed the files excuses the next run, but only a success is progress.
      loop = withRelief(loop, call.ok ? Infinity : 0);
      continue;
    }

    const isComparable = lastRun !== undefined && lastRun >= lastNewChange && index - lastRun <= LOOK_BACK_CALLS;
    const earlier = isComparable ? calls[lastRun] : undefined;
    const isWaiting = earlier && outcomeOf(call) !== "failed" && call.at - earlier.at >= policy.wait_seconds;
    if (earlier && isSameResult(earlier, call) && !isWaiting) {
      loop = withRepeat(loop, call, lastRun === index - 1, policy);
    } else loop = withRelief(loop, reliefOf(call, earlier, policy));
  }
  return loop;
}
