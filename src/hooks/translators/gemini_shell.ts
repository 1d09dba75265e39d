// Gemini CLI tells how a command ended only in the text for the model, in lines that it adds after the output. A command
// can print the same lines, so that text is compared with what the person is shown, which is the output alone.
import { type Ending, objectIn, textIn } from "../events.ts";
import { exited, STILL_RUNNING, UNKNOWN } from "./endings.ts";

const WRAPPER = /^<untrusted_context[^>\n]*>\n(.*?)\n<\/untrusted_context>/s;
const IN_BACKGROUND = /^Command (moved to|is running in) background/;
const FINISHED = /^Output: (.*)\nProcess Group PGID: \d+$/s;

/** In the order in which the host adds them. Each is left out when there is nothing to say. */
const STATUS_LINES = [/^Exit Code: -?[1-9]\d*$/, /^Signal: \w+$/, /^Background PIDs: .*$/];

/** In a terminal the display is rows of styled pieces. */
function displayedText(display: unknown): string | undefined {
  if (!Array.isArray(display)) return textIn(display);
  const rowText = (row: unknown) => [row].flat().map((piece) => textIn(objectIn(piece).text)).join("").trimEnd();
  return display.map(rowText).join("\n");
}

/** The first line that can be the host's. The first of all follows "Output: ", so it is the command's. */
function earliestStatus(lines: string[]): number {
  return STATUS_LINES.reduceRight(
    (start, pattern) => start > 1 && pattern.test(lines[start - 1] as string) ? start - 1 : start,
    lines.length,
  );
}

/** Where the host's own lines start, or undefined if the display does not settle it. */
function statusStart(lines: string[], display: unknown): number | undefined {
  const earliest = earliestStatus(lines);
  if (earliest === lines.length) return earliest;
  // The host escapes its closing tag for the model only.
  const shown = displayedText(display)?.replaceAll("</untrusted_context>", "&lt;/untrusted_context&gt;").trim();
  if (shown === undefined) return undefined;
  for (let start = earliest; start <= lines.length; start++) {
    if (lines.slice(0, start).join("\n").trim() === shown) return start;
  }
  // A terminal wraps and scrolls, and no output is shown as a note. Then it is enough that the line is not shown.
  return shown.includes(lines[earliest] as string) ? undefined : earliest;
}

export function shellEnding(llmContent: string, returnDisplay: unknown): Ending {
  const content = WRAPPER.exec(llmContent)?.[1] ?? llmContent;
  if (IN_BACKGROUND.test(content)) return STILL_RUNNING;
  // A time-out, a cancellation and a model's summary of the output all lack this frame.
  const lines = FINISHED.exec(content)?.[1]?.split("\n");
  if (!lines) return UNKNOWN;
  const start = statusStart(lines, returnDisplay);
  if (start === undefined) return { outcome: "unknown", output: lines.join("\n") };

  const [output, status] = [lines.slice(0, start).join("\n"), lines.slice(start).join("\n")];
  const [, code] = /^Exit Code: (.*)/.exec(status) ?? [];
  if (code === undefined && status.startsWith("Signal: ")) return { outcome: "failed", output };
  return exited(Number(code ?? 0), output);
}
