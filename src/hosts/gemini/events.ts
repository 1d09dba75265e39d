// Gemini CLI tells how a command ended only in the text for the model, in lines that it adds after the output. A command
// can print the same lines, so that text is compared with what the person is shown, which is the output alone.
import { resolve } from "node:path";
import type { JsonObject } from "../../platform/json.ts";
import { smallSha256 } from "../../platform/small_digest.ts";
import {
  asText,
  callIn,
  exited,
  isAbridged,
  keyOf,
  mcpNameIn,
  type Moments,
  NEVER_RAN,
  objectIn,
  readEvent,
  STILL_RUNNING,
  SYSTEM_DIALECT,
  textIn,
  toolError,
  UNKNOWN,
} from "../claude_format.ts";
import type { EndedCall, Ending, HookEvent, HookMoment, HostCall } from "../event.ts";
import { refusedByPerson } from "./refusals.ts";

export const MOMENTS: Moments = {
  SessionStart: "start",
  BeforeAgent: "prompt",
  BeforeTool: "before_tool",
  AfterTool: "after_tool",
  AfterAgent: "stop",
  SessionEnd: "end",
};

/** How the host says that it gave up waiting for an MCP server. */
const MCP_TIME_OUT = /MCP error -32001/;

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

function shellEnding(llmContent: string, returnDisplay: unknown): Ending {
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

export const KINDS = {
  shell: ["run_shell_command"],
  edit: ["write_file", "replace"],
  read: [
    "read_file",
    "read_many_files",
    "list_directory",
    "glob",
    "grep_search",
    "web_fetch",
    "google_web_search",
    "get_internal_docs",
    "list_mcp_resources",
    "read_mcp_resource",
    "ask_user",
    "write_todos",
    "update_topic",
  ],
};

/** The name `mcp_SERVER_TOOL` is the second choice, since a server's name may hold an underscore too. */
function mcpOf(event: JsonObject): HostCall["mcp"] {
  const { server_name: server, tool_name: tool } = objectIn(event.mcp_context);
  if (typeof server === "string" && typeof tool === "string") return { server, tool };
  return mcpNameIn(textIn(event.tool_name)?.replace(/^mcp_([^_]+)_/, "mcp__$1__"));
}

export function startingCall(event: JsonObject): HostCall {
  const cwd = textIn(event.cwd);
  const folder = cwd && resolve(cwd, textIn(objectIn(event.tool_input).dir_path) ?? "");
  return callIn(event, KINDS, mcpOf(event), { folder, dialect: SYSTEM_DIALECT });
}

export function endingOf(call: HostCall, response: JsonObject): Ending {
  const { llmContent, returnDisplay, error } = response;
  if (error) return toolError(call, asText(objectIn(error).message ?? error), MCP_TIME_OUT);
  if (call.kind === "shell") {
    // The host gives all of a long output, and we keep only the ends of a very long one.
    const ending = shellEnding(textIn(llmContent) ?? "", returnDisplay);
    return ending.output && isAbridged(response, "llmContent") ? { ...ending, outputKept: "ends" } : ending;
  }
  return llmContent === undefined ? UNKNOWN : { outcome: "succeeded", output: asText(llmContent) };
}

/** A call has no ID, but its event is stamped to the millisecond: a second delivery has the stamp, a repeat another. */
function keyOfEvent(call: HostCall, { timestamp, tool_response }: JsonObject): string {
  return timestamp ? smallSha256(JSON.stringify([timestamp, call.tool, call.input, tool_response])) : keyOf(call);
}

/** A call is known only by its tool, its line and its time. A tool that we do not know may start a subagent. */
function mayBeTakenFor(call: HostCall, other: HostCall): boolean {
  return other.kind === "other" || (other.tool === call.tool && other.shell?.line === call.shell?.line);
}

function refusedEarlier(event: JsonObject): EndedCall[] {
  return refusedByPerson(event).flatMap(({ id, call: fields, others, between }) => {
    const call = startingCall({ ...fields, cwd: event.cwd });
    if (others.some((other) => mayBeTakenFor(call, startingCall(other)))) return [];
    return [{ ...call, ...NEVER_RAN, key: `${id} refused`, late: true, startedBetween: between }];
  });
}

function ownFields(event: JsonObject, moment: HookMoment): Partial<HookEvent> {
  if (moment === "start") return {};
  if (moment === "before_tool") return { call: startingCall(event), ended: refusedEarlier(event) };
  if (moment === "stop") return { lastMessage: textIn(event.prompt_response), ended: refusedEarlier(event) };
  if (moment !== "after_tool") return { ended: refusedEarlier(event) };
  const call = startingCall(event);
  return { ended: [{ ...call, ...endingOf(call, objectIn(event.tool_response)), key: keyOfEvent(call, event) }] };
}

export function read(input: unknown): HookEvent | undefined {
  return readEvent(input, MOMENTS, ownFields);
}
