import type { CallOutcome } from "./evidence.ts";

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
