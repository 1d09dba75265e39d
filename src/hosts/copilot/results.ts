// Copilot CLI reports every command as a success. How it ended is in a line that the host adds after the output, so a
// command that prints such a line cannot have the last word.
import { exited, nameIn, SAVED_TAIL_BYTES, STILL_RUNNING, tailOf, UNKNOWN } from "../claude_format.ts";
import type { Ending } from "../event.ts";

const EXITED = /^<(?:detached command with )?shellId: .+ completed with exit code (-?\d+)>$/;
const STARTED = /^<command started in (?:detached )?background with shellId: (.+)>$/;
const RUNNING = /^<command with shellId: (.+?) is still running after .*>$/;

/** These may follow the status line. */
const SANDBOX_NOTE = /^<(sandbox is active |this failure may be caused by |This command was retried outside ).*>$/;

const SAVED = /^Output too large to read at once \(.*?\)\. Saved to: (.*-copilot-tool-output-[\w-]+\.txt)\n/;
const PREVIEW_HEADING = /^.*?\nPreview \(first \d+ chars\):\n/s;

function split(result: string): { printed: string; status: string } {
  const lines = result.split("\n");
  const place = lines.findLastIndex((line) => line.trim() !== "" && !SANDBOX_NOTE.test(line));
  return { printed: lines.slice(0, place).join("\n"), status: lines[place]?.trimEnd() ?? "" };
}

/** The event holds only the start of a long output, and names a file with all of it. */
function outputOf(printed: string): { output: string } & Pick<Ending, "outputKept"> {
  const [, path] = SAVED.exec(printed) ?? [];
  if (!path) return { output: printed };
  const [preview, saved] = [printed.replace(PREVIEW_HEADING, ""), tailOf(path, SAVED_TAIL_BYTES)];
  if (saved === "") return { output: preview, outputKept: "start" };
  const isWhole = new TextEncoder().encode(saved).length < SAVED_TAIL_BYTES;
  return isWhole ? { output: saved } : { output: `${preview}\n${saved}`, outputKept: "ends" };
}

/** The host's name for the shell, if this result leaves its command running. */
export function runningShellIn(result: string): string | undefined {
  const { status } = split(result);
  return nameIn((STARTED.exec(status) ?? RUNNING.exec(status))?.[1]);
}

export function hasExited(result: string): boolean {
  return EXITED.test(split(result).status);
}

export function shellEnding(result: string): Ending {
  const backgroundId = runningShellIn(result);
  if (backgroundId) return { ...STILL_RUNNING, endWillShow: true, backgroundId };
  const { printed, status } = split(result);
  const [, code] = EXITED.exec(status) ?? [];
  if (code === undefined) return UNKNOWN;
  const kept = outputOf(printed);
  return { ...exited(Number(code), kept.output), ...kept };
}
