// Reads the events that Copilot CLI sends to hooks with Claude Code's event names, and writes our answers.
import { isObject, type JsonObject } from "../../platform/json.ts";
import { smallSha256 } from "../../platform/small_digest.ts";
import {
  asText,
  callIn,
  keyOf,
  type Moments,
  nameIn,
  NEVER_RAN,
  objectIn,
  pathsInPatch,
  readEvent,
  SYSTEM_DIALECT,
  textIn,
  toolError,
  UNKNOWN,
} from "../claude_format.ts";
import type { Answer, EndedCall, Ending, HookEvent, HookMoment, HostCall } from "../event.ts";
import { backgroundCommandsIn, endedLately, isOpen, READS_SHELL, stillRunning, STOPS_SHELL } from "./background.ts";
import { refusedIn, SIGNS_OF_REFUSAL } from "./refusals.ts";
import { hasExited, shellEnding } from "./results.ts";
import {
  entriesBefore,
  entriesIfRecent,
  type Entry,
  isReasonOfHook,
  isShell,
  isStop,
  lastMessageIn,
  type LoggedCall,
  sessionOf,
} from "./transcript.ts";

export const MOMENTS: Moments = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before_tool",
  PostToolUse: "after_tool",
  PostToolUseFailure: "after_tool",
  Stop: "stop",
  SessionEnd: "end",
};

/** A subagent is prompted and stops like a session. Not every kind has events of its own for its start and end. */
const SUBAGENT_MOMENTS: Moments = { ...MOMENTS, UserPromptSubmit: "start", Stop: "end" };

export const KINDS = {
  shell: ["Bash"],
  edit: ["Edit", "Write"],
  read: [
    "Read",
    "Grep",
    "Glob",
    "WebFetch",
    "WebSearch",
    "AskUserQuestion",
    "TodoWrite",
    "list_bash",
    "list_powershell",
    "list_agents",
    "fetch_copilot_cli_documentation",
    "report_intent",
    "skill",
    "sql",
    "session_store_sql",
  ],
};

/** How the host says that it gave up waiting for an MCP server. */
const MCP_TIME_OUT = /-32001|timed out/i;

/** The host cuts a longer name, and ends it with a number if two are then the same. */
const MAX_TOOL_NAME_CHARS = 64;

const MISSING_ARGUMENT = /^"\w+": Required$/;

/** The name is `SERVER-TOOL`, and none of the host's own has a hyphen. Once rules match wherever it is split. */
function mcpOf({ tool_name }: JsonObject): HostCall["mcp"] {
  const name = textIn(tool_name) ?? "";
  const isCut = name.length >= MAX_TOOL_NAME_CHARS || undefined;
  const [, server, tool = ""] = /^(.+)-(.*)$/.exec(isCut ? name.replace(/\d+$/, "") : name) ?? [];
  return server ? { server, tool, ...isCut && { isCut } } : undefined;
}

/** Some models edit by a patch, which comes under the same tool's name. */
function editedPaths(input: unknown): string[] {
  const { path, input: named, patch } = objectIn(input);
  if (typeof path === "string") return [path];
  return pathsInPatch(textIn(named ?? patch ?? input) ?? "");
}

/** Every line starts in the session's folder. */
function callOf(event: JsonObject): HostCall {
  const call = callIn(event, KINDS, mcpOf(event), { folder: textIn(event.cwd), dialect: SYSTEM_DIALECT });
  if (call.kind !== "edit") return call;
  // One of the editing tools also shows files.
  if (objectIn(event.tool_input).command === "view") return { ...call, kind: "read", paths: undefined };
  return { ...call, paths: editedPaths(event.tool_input) };
}

function callLogged(logged: LoggedCall, { cwd }: JsonObject): HostCall {
  const { toolName, arguments: tool_input } = logged.start.data;
  return callOf({ tool_name: isShell(logged) ? "Bash" : toolName, tool_input, cwd });
}

function lateEnding(logged: LoggedCall, ending: Ending, event: JsonObject): EndedCall {
  return { ...callLogged(logged, event), ...ending, key: `${logged.id} ended`, late: true };
}

/** The ends that have no event of their own. The last stop has reported those before it. */
function endedUnseen(entries: Entry[], event: JsonObject): EndedCall[] {
  const since = entries.findLastIndex((entry) => isStop(entry) && !entry.subagent);
  const isOwn = ({ start }: LoggedCall): boolean => start.subagent === event.agent_id;
  const refused = refusedIn(entries.slice(since + 1)).filter(isOwn)
    .map((call) => ({ ...lateEnding(call, NEVER_RAN, event), startedBetween: call.between }));
  const inBackground = endedLately(backgroundCommandsIn(entries), entries).filter(([command]) => isOwn(command))
    .map(([command, ending]) => lateEnding(command, ending, event));
  return [...refused, ...inBackground];
}

function resultOf({ tool_result }: JsonObject): string | undefined {
  const { result_type, text_result_for_llm } = objectIn(tool_result);
  return result_type === "success" ? textIn(text_result_for_llm) : undefined;
}

function endingOf(call: HostCall, event: JsonObject): Ending {
  if (event.hook_event_name === "PostToolUseFailure") {
    const error = asText(event.error);
    if (call.kind !== "shell") return toolError(call, error, MCP_TIME_OUT);
    // A command that has failed is no failure to the host, so this one may have been cut short.
    return MISSING_ARGUMENT.test(error) ? { outcome: "failed", output: error, neverRan: true } : UNKNOWN;
  }
  const result = resultOf(event);
  if (result === undefined) return UNKNOWN;
  return call.kind === "shell" ? shellEnding(result) : { outcome: "succeeded", output: result };
}

/** Reading or stopping a shell is no work of its own, and may show how the command in it ended. */
function endedInShell(event: JsonObject, isStopped: boolean): EndedCall[] {
  const result = resultOf(event);
  if (result === undefined || !(isStopped || hasExited(result))) return [];
  const name = nameIn(objectIn(event.tool_input).shellId);
  const command = backgroundCommandsIn(entriesBefore(event)).find((one) => one.shell === name && isOpen(one));
  return command ? [lateEnding(command, isStopped ? UNKNOWN : shellEnding(result), event)] : [];
}

function endedAfterTool(event: JsonObject): EndedCall[] {
  const call = callOf(event);
  if (READS_SHELL.test(call.tool) || STOPS_SHELL.test(call.tool)) {
    return endedInShell(event, STOPS_SHELL.test(call.tool));
  }
  // A call has no ID, but its event is stamped to the millisecond: a second delivery has the stamp, a repeat another.
  const { timestamp, tool_result, error } = event;
  const key = timestamp
    ? smallSha256(JSON.stringify([timestamp, call.tool, call.input, tool_result ?? error]))
    : keyOf(call);
  return [{ ...call, ...endingOf(call, event), key }];
}

function atStop(event: JsonObject): Partial<HookEvent> {
  const entries = entriesBefore(event);
  return {
    lastMessage: lastMessageIn(entries),
    background: stillRunning(backgroundCommandsIn(entries), entries),
    ended: endedUnseen(entries, event),
  };
}

function ownFields(event: JsonObject, moment: HookMoment): Partial<HookEvent> {
  if (moment === "start") return {};
  if (moment === "after_tool") return { ended: endedAfterTool(event) };
  if (moment === "stop") return atStop(event);
  // These do not wait for the transcript, and leave to the next event what it does not have yet.
  const ended = endedUnseen(entriesIfRecent(event, [...SIGNS_OF_REFUSAL, '"system.notification"']), event);
  if (moment === "before_tool") return { call: callOf(event), ended };
  if (moment === "end") return { ended };
  const text = textIn(event.prompt) ?? "";
  return { prompt: { text, isNotice: text.startsWith("<system_notification>") || isReasonOfHook(event) }, ended };
}

export function read(input: unknown): HookEvent | undefined {
  if (!isObject(input)) return readEvent(input, MOMENTS, ownFields);
  // Claude Code's hooks also get a subagent's start and the host's notifications, in the host's other spelling.
  if (input.sessionId !== undefined) return undefined;
  const moments = input.agent_id === undefined ? MOMENTS : SUBAGENT_MOMENTS;
  return readEvent({ ...input, session_id: sessionOf(input) }, moments, ownFields);
}

export function write({ context, message, denial, sendBack, addedArguments }: Answer, input: JsonObject): JsonObject {
  if (denial) return { permissionDecision: "deny", permissionDecisionReason: denial };
  if (sendBack) return { decision: "block", reason: sendBack, systemMessage: message };
  const modifiedArgs = addedArguments && { ...objectIn(input.tool_input), ...addedArguments };
  return { additionalContext: context, modifiedArgs, systemMessage: message };
}

/** The host ignores `systemMessage`. It shows the person a line of progress, and keeps that in view. */
export function printed({ systemMessage: message, ...answer }: JsonObject): JsonObject[] {
  return message ? [{ type: "progress", message }, answer] : [answer];
}
