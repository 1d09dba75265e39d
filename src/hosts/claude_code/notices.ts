// How Claude Code tells that a command in the background has ended: by a prompt of its own making, or by the result of
// the tool with which the model stopped it.
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { exited, nameIn, objectIn, tailOf, textIn, UNKNOWN } from "../claude_format.ts";
import type { EndedCall, Ending } from "../event.ts";

const OUTPUT_TAIL_BYTES = 65_536;
const TRANSCRIPT_TAIL_BYTES = 1_048_576;

/** How a prompt starts that no person wrote. */
const NOTICE =
  /^\s*(<(task-notification|teammate-message|agent-message|cross-session-message|channel|tick)[\s>]|Another Claude session sent a message)/;

/**
 * The host escapes every angle bracket in what it quotes here, so each tag is its own. Other kinds of notice may quote
 * text as it is, which is why these are read only from the start of a prompt, with nothing between them.
 */
const TASK_NOTICES = /\s*<task-notification>(.*?)<\/task-notification>/gsy;

const COMMAND_NOTICE = new RegExp(
  "^\\s*<task-id>[^<]*</task-id>\\s*<tool-use-id>(?<id>[^<]+)</tool-use-id>\\s*" +
    "(?:<output-file>(?<file>[^<]*)</output-file>\\s*)?<status>(?<status>\\w+)</status>\\s*" +
    '<summary>Background command "(?<summary>[^<]*)</summary>',
);

/** The host's own last line in an output file. */
const EXIT_LINE = /\n?\[exited with code -?\d+\]\s*$/;

export function isNotice(prompt: string): boolean {
  return NOTICE.test(prompt);
}

function unescaped(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/** A summary starts with the model's description, so only its last words are read. */
function endingOf(status: string | undefined, summary: string, file: string): Ending {
  const output = (): string => tailOf(unescaped(file), OUTPUT_TAIL_BYTES).replace(EXIT_LINE, "");
  if (status === "completed") {
    // As in the foreground, the host excuses some codes other than 0 when a line ends in grep or the like.
    return summary.endsWith('" completed (exit code 0)') ? exited(0, output()) : { ...UNKNOWN, output: output() };
  }
  const [, code] = /" failed with exit code (-?[1-9]\d*)$/.exec(summary) ?? [];
  return status === "failed" && code ? exited(Number(code), output()) : UNKNOWN;
}

function lateEnding(id: string | undefined, ending: Ending): EndedCall[] {
  return id ? [{ id, key: `${id} ended`, tool: "Bash", kind: "shell", input: null, late: true, ...ending }] : [];
}

export function commandsEndedIn(prompt: string): EndedCall[] {
  return [...prompt.matchAll(TASK_NOTICES)].flatMap(([, notice = ""]) => {
    const { id, status, summary = "", file = "" } = COMMAND_NOTICE.exec(notice)?.groups ?? {};
    return lateEnding(nameIn(id), endingOf(status, summary, file));
  });
}

/** A command that the model stops gets no notice. The event names its task, and the transcript that task's call. */
export function commandStoppedBy({ tool_response, transcript_path }: JsonObject): EndedCall[] {
  const task = textIn(objectIn(tool_response).task_id);
  if (!task) return [];
  const start = tailOf(textIn(transcript_path), TRANSCRIPT_TAIL_BYTES).split("\n")
    .filter((line) => line.includes(task))
    .map((line) => objectIn(parseJson(line)))
    .find(({ toolUseResult }) => objectIn(toolUseResult).backgroundTaskId === task);
  const [result] = [objectIn(start?.message).content].flat();
  return lateEnding(nameIn(objectIn(result).tool_use_id), UNKNOWN);
}
