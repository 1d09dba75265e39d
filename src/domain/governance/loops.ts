// Finds an agent that is going round in circles, by comparing digests of its calls and of their results.
import type { Policy } from "../../config/policy.ts";
import { sha256 } from "../../platform/digest.ts";
import { type CallOutcome, outcomeOf, type ToolCall } from "./evidence.ts";

/** Failing the same way again after other calls weighs more, because those calls brought nothing. */
const RELAPSE_WEIGHT = 2;
/** Room above the threshold, so that a loop reported in a batch is not hidden by the few calls that follow it. */
const OVERSHOOT = 1;
const LOOK_BACK_CALLS = 30;

/** Enough to tell apart the few dozen calls that are ever compared. */
const CALL_DIGEST_CHARS = 12;

export function callDigest(tool: string, text: string | undefined): string | undefined {
  return text ? sha256(`${tool}\n${text}`).slice(0, CALL_DIGEST_CHARS) : undefined;
}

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

/** What differs between two runs of a command that did the same thing. Counts, line numbers and values are kept. */
const NOISE = new RegExp(
  [
    // Colours and cursor movements
    // deno-lint-ignore no-control-regex
    /\x1b\[[\d;?]*[a-z]/,
    // Temporary files and folders, with all that follows in their paths
    /(?:\/tmp|\/var\/folders|[\\/]temp)[\\/][^\s'":,)]*/,
    // Dates and times of day
    /\d{4}[-/]\d\d[-/]\d\d[t _]\d\d[:_-]\d\d[\d:_.,]*/,
    /\b\d{1,2}:\d\d:\d\d(?:[.,]\d+)?/,
    // Durations with a unit, with the brackets that some runners print only for a slow test
    / ?\(?\b(?:\d+m ?)?\d+(?:[.,]\d+)? ?(?:[nµum]?s|secs?|(?:milli|micro)?seconds?|min(?:utes?)?)\b\)?/,
    // Durations, process IDs and the like that a word announces
    /(?:duration|elapsed|\btook|\btime|\bp[pg]?id|\btid|process(?: id)?|thread|goroutine|\bseed|\bport)(?:_ms)?["':= #]{1,4}\d[\d.:]*/,
    // Process IDs as Node, sanitizers, Rust, bash and logs print them
    /\(node:\d+\)|==\d+==|' \(\d+\) panicked|(?<=line \d{1,6}:) +\d+ |\[\d{4,7}\]/,
    // Memory addresses, Java's identity hashes, UUIDs and local ports
    /\b0x[\da-f]{6,}|@[\da-f]{6,8}\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<=localhost:|127\.0\.0\.1:)\d{5}/,
  ].map(({ source }) => source).join("|"),
  "gi",
);

/** Only the two ends of a long output are compared, so that a hook's cost has a bound. */
const LINES_AT_EACH_END = 500;
const MAX_LINE_CHARS = 1000;

const REPORTS_FAILURE = /\bfail|error|not ok|panic|exception/i;

function bounded(output: string): string {
  const lines = output.split("\n");
  const omitted = lines.length - 2 * LINES_AT_EACH_END;
  if (omitted > 0) lines.splice(LINES_AT_EACH_END, omitted, `${omitted} lines`);
  return lines.map((line) => line.slice(0, MAX_LINE_CHARS)).join("\n");
}

/**
 * A command's output, such that two runs which failed alike give the same text. Output that shows no failure is left
 * as it is, because a poll's only news may be a time. Words count as well as the outcome, since a pipe hides that.
 */
export function comparableOutput(output: string, outcome: CallOutcome): string {
  const text = bounded(output);
  return outcome === "failed" || REPORTS_FAILURE.test(text) ? text.replace(NOISE, "") : output;
}
