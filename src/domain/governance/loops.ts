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

/** The tries of a failing call, with waits between them, that give guidance, and that give a pause. */
export const WAITING_TRIES = { guide: 10, pause: 36 };
/** Up to this many equal calls that succeed may each be moving something on, as a debugger's steps do. */
const EQUAL_SUCCESSES = 20;

export interface Loop {
  score: number;
  /** How many calls at the end repeat the one before them. */
  inARow: number;
  /** The tool that was last repeated, and how many repeats the score holds. */
  tool: string;
  repeats: number;
  /** How often the call that is being waited for has been tried. Those tries are no part of the score. */
  waiting?: { call: ToolCall; tries: number };
}

const NO_LOOP: Loop = { score: 0, inARow: 0, tool: "", repeats: 0 };

function isSameResult(earlier: ToolCall, call: ToolCall): boolean {
  return call.result !== undefined && earlier.result === call.result && outcomeOf(earlier) === outcomeOf(call);
}

function isFailure(call: ToolCall): boolean {
  return outcomeOf(call) === "failed" || call.shows_failure === true;
}

/** Whether the agent waited before the last of these calls, which is a second try of the first. */
function hasWaited([earlier, ...since]: [ToolCall, ...ToolCall[]], policy: Policy): boolean {
  const call = since.at(-1) ?? earlier;
  if (since.some(({ sleeps }) => sleeps)) return true;
  if (!isFailure(call)) return call.at - earlier.at >= policy.wait_seconds;
  // The time that a slow test takes is no wait, and neither is the time that goes into edits.
  if (since.slice(0, -1).some(({ changes }) => changes)) return false;
  return since.some(({ at, seconds }, index) =>
    seconds !== undefined && at - seconds - (since[index - 1] ?? earlier).at >= policy.wait_seconds
  );
}

function withRepeat(loop: Loop, call: ToolCall, atOnce: boolean, ceiling: number): Loop {
  const weight = outcomeOf(call) === "failed" && !atOnce ? RELAPSE_WEIGHT : 1;
  return {
    ...loop,
    score: Math.max(loop.score, Math.min(ceiling, loop.score + weight)),
    inARow: atOnce ? loop.inARow + 1 : 0,
    tool: call.tool,
    repeats: loop.repeats + 1,
  };
}

/**
 * The score that a repeat, the last of these calls, can bring. A few successes give only guidance, if a hook saw them:
 * an agent's own report does not tell a call that worked from one whose output shows a failure.
 */
function ceilingOf(calls: ToolCall[], call: ToolCall, policy: Policy): number {
  const equal = calls.filter((other) => other.call === call.call && isSameResult(other, call)).length;
  const mayBeProgress = call.hooked && !isFailure(call) && equal <= EQUAL_SUCCESSES;
  return mayBeProgress ? policy.loop_guide : policy.loop_pause + OVERSHOOT;
}

/** How much a call that is no repeat takes off the score. `earlier` is the last run of the same call. */
function reliefOf(call: ToolCall, earlier: ToolCall | undefined, policy: Policy): number {
  if (!call.ok) return 0;
  if (!earlier || isSameResult(earlier, call)) return policy.loop_relief;
  // A failing call that now works ends the loop, and a new result of a call that worked pays for one repeat.
  return outcomeOf(earlier) === "failed" ? Infinity : 1;
}

function withRelief(loop: Loop, relief: number): Loop {
  if (relief === Infinity) return NO_LOOP;
  const score = Math.max(0, loop.score - relief);
  return score === 0 ? { ...NO_LOOP, waiting: loop.waiting } : { ...loop, score, inARow: 0 };
}

function withTry(loop: Loop, call: ToolCall): Loop {
  const before = loop.waiting && loop.waiting.call.call === call.call ? loop.waiting.tries : 1;
  return { ...loop, inARow: 0, waiting: { call, tries: before + 1 } };
}

/**
 * Scores the calls, since a person last spoke, that gave what they gave before. A change that the agent has not made
 * before starts the count afresh, since running a test again after a new edit is debugging. So do files that a check
 * has not been tried on, whoever changed them. Going back to an earlier edit does not.
 */
export function loopOf(all: ToolCall[], policy: Policy): Loop {
  const calls = all.slice(all.findLastIndex(({ ends_turn }) => ends_turn) + 1);
  let loop = NO_LOOP;
  let lastNewChange = -1;
  const lastRuns = new Map<string | undefined, number>();
  for (const [index, call] of calls.entries()) {
    const lastRun = call.call === undefined ? undefined : lastRuns.get(call.call);
    lastRuns.set(call.call, index);
    const isOnNewFiles = lastRun !== undefined && call.files !== undefined &&
      !calls.slice(0, index).some((other) => other.call === call.call && other.files === call.files);
    if (isOnNewFiles || (call.changes && lastRun === undefined)) {
      lastNewChange = index;
      // What may have changed the files excuses the next run, but only a success is progress.
      loop = withRelief(loop, call.ok || isOnNewFiles ? Infinity : 0);
      continue;
    }

    const isComparable = lastRun !== undefined && lastRun >= lastNewChange && index - lastRun <= LOOK_BACK_CALLS;
    const earlier = isComparable ? calls[lastRun] : undefined;
    if (!isComparable || !earlier || !isSameResult(earlier, call)) {
      if (loop.waiting?.call.call === call.call) loop = { ...loop, waiting: undefined };
      loop = withRelief(loop, reliefOf(call, earlier, policy));
    } else if (!hasWaited([earlier, ...calls.slice(lastRun + 1, index + 1)], policy)) {
      loop = withRepeat(loop, call, lastRun === index - 1, ceilingOf(calls.slice(0, index + 1), call, policy));
    } else loop = isFailure(call) ? withTry(loop, call) : withRelief(loop, policy.loop_relief);
  }
  return loop;
}

/** Only the start of a long line is searched, so that a hook's cost has a bound. */
const MAX_SEARCHED_CHARS = 10_000;
const SLEEP_COMMAND =
  /(?:^|[;&|({\n]|\b(?:do|then|else) |-l?c ["'])[ \t]{0,20}(?:\S{0,20}\/)?(?:start-)?sleep +(?:-s\w* +)?["']?(?:[0.]{0,9}[1-9]|\$)/i;
const SLEEP_TOOL = /(?:^|_)(?:sleep|wait)(?:_for)?$/i;
const MAY_BE_SLOW = /test|spec\b|\b(?:jest|mocha|tox|make|build|mvnw?|gradlew?|cargo|tsc|lint|check|verify)\b/i;

/**
 * What a call shows of waiting. Where its start was not seen, it is taken to have been quick, unless it looks like a
 * test or a build: the time since the call before may then be all its own.
 */
export function waitingOf(
  tool: string,
  line: string | undefined,
  elapsedMs: number | undefined,
): Pick<ToolCall, "sleeps" | "seconds"> {
  const text = line?.slice(0, MAX_SEARCHED_CHARS) ?? tool;
  const sleeps = (line === undefined ? SLEEP_TOOL : SLEEP_COMMAND).test(text) || undefined;
  if (elapsedMs !== undefined) return { sleeps, seconds: Math.max(0, Math.floor(elapsedMs / 1000)) };
  return { sleeps, seconds: MAY_BE_SLOW.test(text) ? undefined : 0 };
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

/** Stricter than REPORTS_FAILURE, since a passing run says "0 failed", and its tests' names may speak of errors. */
const SHOWS_FAILURE = new RegExp(
  [
    /^\W{0,8}(?:FAIL|not ok\b|\(fail\)|panic:|Traceback |[\w.]{0,60}(?:[Ee]rror|ERROR|Exception)(?:\[\w+\])?:)/,
    /\b[1-9]\d{0,6} (?:tests? )?(?:fail(?:ed|ing|ures?)?|errors?)\b/,
    /\b(?:[Ff]ail(?:ed|ures)?|Errors)[:= ] {0,8}[1-9]\d{0,6}(?:,|\)|$)|\bFAILED\b|: error\b/,
  ].map(({ source }) => source).join("|"),
  "m",
);

export function showsFailure(output: string): boolean {
  // deno-lint-ignore no-control-regex
  return SHOWS_FAILURE.test(bounded(output).replace(/\x1b\[[\d;]{0,20}m/g, ""));
}
