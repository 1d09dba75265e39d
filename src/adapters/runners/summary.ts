// What a test runner says of its run at the end of its output.
import { DID_NOT_LOAD, FAILED_STEP, FAILED_TEST, LATE_TROUBLE, RUNNING_TEST } from "./failure_lines.ts";
import { type Around, type Closing, type Runner, RUNNERS } from "./formats.ts";
import { type Line, linesOf } from "./output_lines.ts";

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface Summary {
  /**
   * - `passed`: the closing summary shows passes and no failure, and nothing before or after it shows one.
   * - `failed`: a test failed, or the tests did not compile or load.
   * - `empty`: no test ran in the whole run, or all were skipped.
   * - `unclear`: there is a summary, and it shows none of these for certain, as when a later step failed.
   */
  verdict: "passed" | "failed" | "empty" | "unclear";
  /** Of tests. Absent where the runner counts none, or the output may hold only some of them. */
  counts?: Counts;
  /** The runner's own closing words show the failure, so it is no text that a test printed. */
  closesWithFailure?: true;
  /** Something that is not the runner's follows the closing summary. */
  hasMoreAfter?: true;
}

/** How much of what was printed the output holds: all, its `end` as after `tail`, or any `pieces` as after `grep`. */
export type Extent = "all" | "end" | "pieces";

/** What one runner printed under one label. */
interface Run {
  runner: Runner;
  closings: Closing[];
  /** The place of its last summary in the output. */
  end: number;
  endsInFailure: boolean;
  /** The places from each opening to the summary after it. */
  spans: [number, number][];
}

const MAKE_DID_NOTHING = /^g?make(?:\[\d+\])?: (?:Nothing to be done for .*|.* is up to date\.)$/;
const MAKE_CHANGED_FOLDER = /^g?make(?:\[\d+\])?: (?:Entering|Leaving) directory /;

function showsFailure({ failed, hasError }: Closing): boolean {
  return Boolean(failed || hasError);
}

function around(lines: Line[], index: number, hasStart: boolean): Around {
  const at = (distance: number) => lines[index + distance]?.text;
  const near = (pattern: RegExp, distance: number) => {
    for (let step = 1; step <= Math.abs(distance); step++) {
      const line = at(step * Math.sign(distance))?.trim();
      if (line !== undefined && pattern.test(line)) return line;
    }
  };
  return { at, near, hasStart };
}

/** `texts` are the lines, trimmed. Undefined if the runner closed no run there. */
function runOf(runner: Runner, lines: Line[], texts: string[], hasStart: boolean): Run | undefined {
  const closings: Closing[] = [];
  const spans: Run["spans"] = [];
  let [last, lastFailure, lastPass] = [-1, -1, -1];
  let opened: number | undefined;
  texts.forEach((text, index) => {
    const { place } = lines[index] as Line;
    if (runner.opening?.test(text)) opened ??= place;
    const closing = runner.formats.find(({ line }) => line.test(text))?.read(text, around(lines, index, hasStart));
    if (!closing) return;
    closings.push(closing);
    if (opened !== undefined) spans.push([opened, place]);
    opened = undefined;
    last = index;
    if (showsFailure(closing)) lastFailure = index;
    else if (closing.passed) lastPass = index;
  });
  if (last < 0) return undefined;
  // A summary of several lines may give its failures first. One that a test printed is further from the end.
  const between = texts.slice(lastFailure + 1, Math.max(lastPass, 0));
  const isSameSummary = between.every((text) => /^\d+ [a-z ]+$| › /.test(text));
  return {
    runner,
    spans,
    closings: runner.review?.(closings, texts, hasStart) ?? closings,
    end: (lines[last] as Line).place,
    endsInFailure: lastFailure >= 0 && (lastFailure > lastPass || isSameSummary || runner.isByParts === true),
  };
}

/**
 * A summary in the middle of another runner's run was printed by a test, unless two runners wrote at once. So its passes
 * do not count, and its failure only raises doubt.
 */
function closingsThatCount(runs: Run[]): Closing[] {
  return runs.flatMap(({ closings, end }) => {
    const isPrinted = runs.some(({ spans }) => spans.some(([from, to]) => from < end && end < to));
    return isPrinted ? closings.filter(showsFailure).map(() => ({ isDoubtful: true })) : closings;
  });
}

/** A run began, or a test ended, and no summary followed. */
function isUnfinished(lines: Line[], runs: Run[]): boolean {
  const lastEnd = Math.max(-1, ...runs.map(({ end }) => end));
  const isOpen = (runner: Runner, text: string, place: number) =>
    runner.opening?.test(text) && !runs.some((run) => run.runner === runner && run.end > place);
  return lines.some(({ text, place }) =>
    RUNNERS.some((runner) => isOpen(runner, text.trim(), place)) || (place > lastEnd && RUNNING_TEST.test(text.trim()))
  );
}

function shows(lines: Line[], pattern: RegExp): boolean {
  return lines.some(({ text, whole }) => pattern.test(text.trim()) || (whole !== text && pattern.test(whole)));
}

/** Vitest puts a heading over what a test logs to standard error, and an empty line under it. */
function withoutLogs(lines: Line[]): Line[] {
  let isInLog = false;
  return lines.filter(({ text }) => {
    isInLog = text.startsWith("stderr | ") || (isInLog && text !== "");
    return !isInLog;
  });
}

function total(closings: Closing[], kind: keyof Counts): number {
  return closings.reduce((sum, closing) => sum + (closing[kind] ?? 0), 0);
}

function withoutSummary(lines: Line[], extent: Extent): Summary | undefined {
  const printed = lines.filter(({ whole }) => whole !== "" && !MAKE_CHANGED_FOLDER.test(whole));
  // Go ends a failing run with this word alone.
  const endsInFail = printed.at(-1)?.text === "FAIL";
  if (endsInFail || shows(lines, FAILED_TEST) || shows(lines, DID_NOT_LOAD)) return { verdict: "failed" };
  const didNothing = printed.length > 0 && printed.every(({ whole }) => MAKE_DID_NOTHING.test(whole));
  return didNothing && extent === "all" ? { verdict: "empty" } : undefined;
}

/** Undefined if the output shows nothing of a test run. With `pieces`, the verdict is never `passed` or `empty`. */
export function summaryIn(output: string, given: Extent): Summary | undefined {
  const { all, byLabel, isCut } = linesOf(output);
  const extent = isCut && given === "all" ? "end" : given;
  const programs = [...byLabel.values()].map((lines) => {
    const texts = lines.map(({ text }) => text.trim());
    return { lines, runs: RUNNERS.flatMap((runner) => runOf(runner, lines, texts, extent === "all") ?? []) };
  });
  const runs = programs.flatMap(({ runs }) => runs).sort((one, other) => one.end - other.end);
  const last = runs.at(-1);
  if (!last) return withoutSummary(all, extent);

  const closings = programs.flatMap(({ runs }) => closingsThatCount(runs));
  const counts = {
    passed: total(closings, "passed"),
    failed: total(closings, "failed"),
    skipped: total(closings, "skipped"),
  };
  const later = withoutLogs(all.slice(last.end + 1)).filter(({ text }) =>
    text !== "" && !last.runner.trailer?.test(text.trim())
  );
  const isDoubtful = closings.some((closing) => closing.isDoubtful);
  const mayLackParts = extent === "pieces" ||
    (extent === "end" &&
      (runs.some(({ runner }) => runner.isByParts) || !byLabel.get("")?.includes(all[last.end] as Line)));

  function verdict(): Summary["verdict"] {
    if (closings.some(showsFailure)) return "failed";
    const hasFailedTest = shows(all, FAILED_TEST);
    if (extent === "pieces" && (hasFailedTest || later.at(-1)?.text === "FAIL")) return "failed";
    if (counts.passed === 0 && !isDoubtful && shows(all, DID_NOT_LOAD)) return "failed";
    if (extent === "pieces" || isDoubtful || hasFailedTest) return "unclear";
    if (programs.some(({ lines, runs }) => isUnfinished(lines, runs))) return "unclear";
    if (counts.passed === 0) return mayLackParts ? "unclear" : "empty";
    return shows(all, FAILED_STEP) || shows(later, LATE_TROUBLE) || shows(later, DID_NOT_LOAD) ? "unclear" : "passed";
  }

  const summary: Summary = { verdict: verdict() };
  const hasCounts = !mayLackParts && !closings.some(({ isUncounted }) => isUncounted) &&
    (extent === "all" || !isDoubtful);
  if (hasCounts) summary.counts = counts;
  if (programs.some(({ runs }) => runs.some((run) => run.endsInFailure && runs.every(({ end }) => end <= run.end)))) {
    summary.closesWithFailure = true;
  }
  if (later.length > 0) summary.hasMoreAfter = true;
  return summary;
}
