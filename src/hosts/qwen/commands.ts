// Qwen Code tells how a command ended only in its report for the model: the line, the output, and then lines of its own.
// A command can print such lines too, but never after the host's. The kind of event does not tell: the host excuses an
// exit code of 1 from grep and the like, and earlier releases call every command a success.
import { exited, SAVED_TAIL_BYTES, STILL_RUNNING, tailOf, UNKNOWN } from "../claude_format.ts";
import type { Ending } from "../event.ts";

const IN_BACKGROUND = /^(Background shell started\.|Monitor started\.|Foreground command ")/;

/** What stands before the two ends of a long report. */
const SAVED =
  /^Tool output was too large[^\n]*\nThe full output has been saved to: ([^\n]+)\n.*?\nTruncated part of the output:\n/s;
const GAP = "\n\n---\n... [CONTENT TRUNCATED] ...\n---\n\n";

/** A time-out and a cancellation quote the output too, but start otherwise. A call from a script has no `Command`. */
const FINISHED = /^(Command|Directory): /;

const STATUS_START = "\nError: (none)\nExit Code: ";

/** The host may add a note on a slow command, on a commit, or on a file that it could not save. */
const STATUS =
  /^(-?\d+|\(none\))\nSignal: (\w+|\(none\))\nProcess Group PGID: (?:\d+|\(none\))(?:$|\n\nNote: this foreground command|\n\nAI attribution note|\n\[Note: Could not save)/;

/** In a terminal, no signal is given as 0. */
const NO_SIGNAL = ["(none)", "0"];

/** The line is taken off whole, since it may hold anything. Undefined if the report's start is not all there. */
function afterHeading(report: string, line: string): string | undefined {
  const heading = [line, line.trim()].map((text) => `Command: ${text}\n`).find((text) => report.startsWith(text)) ?? "";
  const output = /^Directory: [^\n]*\nOutput: (.*)$/s.exec(report.slice(heading.length))?.[1];
  return output === "(empty)" ? "" : output;
}

/** `body` is the report without its status, and `file` holds all of a long one. */
function outputOf(body: string, line: string, file: string | undefined): Pick<Ending, "output" | "outputKept"> {
  const saved = tailOf(file, SAVED_TAIL_BYTES);
  const savedBody = saved.slice(0, Math.max(0, saved.lastIndexOf(STATUS_START)));
  const isShortened = file !== undefined || body.includes(GAP);
  const whole = afterHeading(isShortened ? savedBody : body, line);
  if (whole !== undefined) return { output: whole };
  const gap = body.indexOf(GAP);
  if (gap < 0) return { output: afterHeading(body, line) ?? body.split("\nOutput: ").at(-1), outputKept: "ends" };
  const start = afterHeading(body.slice(0, gap), line) ?? "";
  return { output: `${start}\n${savedBody || body.slice(gap + GAP.length)}`, outputKept: "ends" };
}

export function commandEnding(text: string, line: string): Ending {
  const [wrapper = "", file] = SAVED.exec(text) ?? [];
  const report = text.slice(wrapper.length);
  if (IN_BACKGROUND.test(report)) return STILL_RUNNING;
  const end = report.lastIndexOf(STATUS_START);
  const status = FINISHED.test(report) && end >= 0 && STATUS.exec(report.slice(end + STATUS_START.length));
  if (!status) return UNKNOWN;

  const [, code, signal = ""] = status;
  const printed = outputOf(report.slice(0, end), line, file);
  if (!NO_SIGNAL.includes(signal)) return { outcome: "failed", ...printed };
  return code === "(none)" ? UNKNOWN : { ...exited(Number(code), ""), ...printed };
}
