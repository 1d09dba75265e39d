// Reads Claude Code's hook events, and writes our answers.
import type { JsonObject } from "../../platform/json.ts";
import {
  asText,
  callIn,
  exited,
  keyOf,
  mcpNameIn,
  type Moments,
  nameIn,
  NEVER_RAN,
  objectIn,
  permissionDenial,
  readEvent,
  SAVED_TAIL_BYTES,
  STILL_RUNNING,
  tailOf,
  textIn,
  toolError,
  UNKNOWN,
  writeAnswer,
} from "../claude_format.ts";
import type { Answer, EndedCall, Ending, HookEvent, HookMoment, HostCall } from "../event.ts";
import { finishedSince } from "./finished_calls.ts";
import { commandsEndedIn, commandStoppedBy, isNotice } from "./notices.ts";
import { refusedByPerson } from "./refusals.ts";

export const MOMENTS: Moments = {
  SessionStart: "start",
  SubagentStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before_tool",
  PostToolUse: "after_tool",
  PostToolUseFailure: "after_tool",
  PostToolBatch: "after_tool",
  Stop: "stop",
  SubagentStop: "end",
  SessionEnd: "end",
};

export const KINDS = {
  shell: ["Bash", "PowerShell", "Monitor"],
  edit: ["Edit", "MultiEdit", "Write", "NotebookEdit"],
  read: [
    "Read",
    "Grep",
    "Glob",
    "WebFetch",
    "WebSearch",
    "ToolSearch",
    "LSP",
    "ListMcpResourcesTool",
    "ReadMcpResourceTool",
    "AskUserQuestion",
    "TodoWrite",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskUpdate",
  ],
};

/** Any word that can leave the shell in another folder. A needless match only makes the folder unknown. */
const MAY_CHANGE_FOLDER = /\b(cd|chdir|pushd|popd|source|eval|sl|\w+-Location)\b|(^|[;&|({\n])\s*\.\s/i;

/** How the host says that it gave up waiting for an MCP server. */
const MCP_TIME_OUT = /MCP error -32001|" tool "[^"]*" timed out after/;

/** The host puts its note ahead of the output of a command that it killed. */
const CUT_SHORT = /^Exit code 1[34]\d\n(Command timed out after |\[Request interrupted by user)/;

/** The host cuts a long output to its start, and then takes the middle out of a failure's, so its end may be no end. */
const SHORTENED = /\n\.\.\. \[\d+ characters truncated\] \.\.\.\n/;

/** The host may cut the saved file too, so the end of a very large one is not trusted. */
const MAX_SAVED_BYTES = 32 * 1_048_576;

/**
 * "The user doesn't want to proceed" is also said of a call that had started. So it counts only with the person's
 * comment, which is typed at the prompt, and without the host's correction.
 */
const REFUSALS = [
  /^The user doesn't want to proceed [^\n]{0,200} the user said:\n(?!.*stopped while running)/s,
  /^PreToolUse:\S+ hook error: /,
  /^Permission to use \S+ .*has been denied/s,
  /^Permission for this (tool use|action) (was|has been) denied/,
  /^This command requires approval$/,
  /^Claude requested permissions to .* but you haven't granted it yet\.$/,
  /^\S+ in '.*' needs approval\. /,
];

/** A plugin's server is `plugin:PLUGIN:SERVER`. Only a call's own events give that; in a batch the tool's name must do. */
function mcpOf(event: JsonObject): HostCall["mcp"] {
  const named = mcpNameIn(textIn(event.tool_name)?.replace(/^mcp__plugin_[^_]+_/, "mcp__"));
  const server = textIn(objectIn(event.mcp_server).name)?.replace(/^plugin:[^:]+:/, "");
  return named && { ...named, server: server ?? named.server };
}

export function callOf(event: JsonObject, folder: string | undefined): HostCall {
  const dialect = event.tool_name === "PowerShell" ? "powershell" : "bash";
  return callIn(event, KINDS, mcpOf(event), { folder, dialect });
}

/** After a line, `cwd` is where it ended. That is where it started only if it did not move. */
function startFolderAfter(event: JsonObject): string | undefined {
  return MAY_CHANGE_FOLDER.test(textIn(objectIn(event.tool_input).command) ?? "") ? undefined : textIn(event.cwd);
}

/** The event holds only the start of a long output, and names a file with all of it. */
function outputOf(response: JsonObject): { output: string } & Pick<Ending, "outputKept"> {
  const { stdout, stderr, persistedOutputPath: path, persistedOutputSize: size } = response;
  const joined = (...parts: unknown[]) => parts.map(textIn).filter(Boolean).join("\n");
  if (path === undefined) return { output: joined(stdout, stderr) };
  const isUsable = typeof size === "number" && size <= MAX_SAVED_BYTES;
  const saved = isUsable ? tailOf(textIn(path), SAVED_TAIL_BYTES) : "";
  if (!isUsable || new TextEncoder().encode(saved).length < Math.min(size, SAVED_TAIL_BYTES)) {
    return { output: joined(stdout, stderr), outputKept: "start" };
  }
  if (size <= SAVED_TAIL_BYTES) return { output: joined(saved, stderr) };
  return { output: joined(stdout, saved, stderr), outputKept: "ends" };
}

function shellEnding(response: JsonObject, isOfSubagent: boolean): Ending {
  // A monitor's notices hold no exit code.
  if (response.taskId) return { ...STILL_RUNNING, backgroundId: nameIn(response.taskId) };
  if (response.backgroundTaskId) {
    const running = { ...STILL_RUNNING, backgroundId: nameIn(response.backgroundTaskId) };
    // The notice for a subagent's command goes to that subagent, and no hook sees it.
    return isOfSubagent ? running : { ...running, endWillShow: true };
  }
  if (response.interrupted || response.timedOutAfterMs || typeof response.stdout !== "string") return UNKNOWN;
  const printed = outputOf(response);
  // The host excuses a code other than 0 when a line ends in grep, diff or the like, even if an earlier command gave it.
  return response.returnCodeInterpretation
    ? { outcome: "unknown", ...printed }
    : { ...exited(0, printed.output), ...printed };
}

export function endingOfUse({ kind, tool }: HostCall, { tool_response, agent_id }: JsonObject): Ending {
  const response = objectIn(tool_response);
  if (kind === "shell") return shellEnding(response, agent_id !== undefined);
  if (kind === "other" && response.status === "async_launched") {
    return { ...STILL_RUNNING, backgroundId: nameIn(response.agentId) };
  }
  // No more of these results is read than the host sends to the server.
  if (kind === "edit") return { outcome: "succeeded", output: "" };
  if (tool === "Read") return { outcome: "succeeded", output: textIn(objectIn(response.file).content) ?? "" };
  return { outcome: "succeeded", output: asText(tool_response) };
}

export function endingOfFailure(call: HostCall, event: JsonObject): Ending {
  const error = asText(event.error);
  if (event.is_interrupt === true) return UNKNOWN;
  if (call.kind !== "shell") return toolError(call, error, MCP_TIME_OUT);
  if (CUT_SHORT.test(error)) return UNKNOWN;
  const [heading, code] = /^Exit code (-?[1-9]\d*)(?:\n|$)/.exec(error) ?? [];
  if (!heading) return toolError(call, error, MCP_TIME_OUT);
  const ending = exited(Number(code), error.slice(heading.length));
  return SHORTENED.test(error) ? { ...ending, outputKept: "start" } : ending;
}

/**
 * A batch repeats every call of a reply with no status, and adds those that were stopped before they ran. A call that
 * ran and printed these same words has had its own event, which came first under the same key.
 */
export function endingInBatch({ kind }: HostCall, response: string): Ending | undefined {
  if (REFUSALS.some((refusal) => refusal.test(response))) return NEVER_RAN;
  const [, error] = /^<tool_use_error>(.*)<\/tool_use_error>/s.exec(response) ?? [];
  if (error === undefined) return undefined;
  if (error.startsWith("InputValidationError")) return { outcome: "failed", output: error, neverRan: true };
  // Any other call may have been cancelled while it ran.
  return kind === "edit" ? { outcome: "failed", output: error } : UNKNOWN;
}

function endedInBatch(calls: unknown): EndedCall[] {
  return (Array.isArray(calls) ? calls : []).map(objectIn).flatMap((entry) => {
    const call = callOf(entry, undefined);
    const ending = endingInBatch(call, textIn(entry.tool_response) ?? "");
    return ending && call.id ? [{ ...call, ...ending, key: call.id }] : [];
  });
}

function endedAfterTool(event: JsonObject): EndedCall[] {
  if (event.hook_event_name === "PostToolBatch") return endedInBatch(event.tool_calls);
  const call = callOf(event, startFolderAfter(event));
  const ending = event.hook_event_name === "PostToolUse" ? endingOfUse(call, event) : endingOfFailure(call, event);
  const stopped = call.tool === "TaskStop" || call.tool === "KillShell" ? commandStoppedBy(event) : [];
  return [...stopped, { ...call, ...ending, key: keyOf(call) }];
}

/** Some of the host's own tools get no event, and none of those changes a file. */
function finishedCalls({ transcript_path }: JsonObject, sinceMs: number): EndedCall[] | undefined {
  return finishedSince(textIn(transcript_path), sinceMs)?.flatMap(endedAfterTool)
    .filter(({ kind, late }) => !late && ["shell", "edit", "mcp"].includes(kind))
    .map((call) => ({ ...call, late: true, isOwedEvent: true }));
}

function stillRunning(tasks: unknown): HookEvent["background"] {
  if (!Array.isArray(tasks)) return undefined;
  return tasks.map(objectIn).flatMap(({ id: given, type: kind, status }) => {
    const id = nameIn(given);
    return id && status === "running" && (kind === "shell" || kind === "subagent") ? [{ id, kind }] : [];
  });
}

function ownFields(event: JsonObject, moment: HookMoment): Partial<HookEvent> {
  if (moment === "before_tool") return { call: callOf(event, textIn(event.cwd)) };
  if (moment === "after_tool") return { ended: endedAfterTool(event) };
  if (moment === "stop") {
    return { background: stillRunning(event.background_tasks), finishedSince: (ms) => finishedCalls(event, ms) };
  }
  if (moment !== "prompt") return {};
  const text = textIn(event.prompt) ?? "";
  return { prompt: { text, isNotice: isNotice(text) }, ended: commandsEndedIn(text) };
}

/** A call's own after-event is passed over, because the batch follows it. */
function refusedEarlier(event: JsonObject, moment: HookMoment): EndedCall[] {
  if (moment === "start" || (moment === "after_tool" && event.hook_event_name !== "PostToolBatch")) return [];
  return refusedByPerson(event).map((fields) => callOf(fields, undefined))
    .map((call) => ({ ...call, ...NEVER_RAN, key: keyOf(call), late: true }));
}

export function read(input: unknown): HookEvent | undefined {
  return readEvent(input, MOMENTS, (event, moment) => {
    const fields = ownFields(event, moment);
    return { ...fields, ended: [...refusedEarlier(event, moment), ...fields.ended ?? []] };
  });
}

export function write(answer: Answer, input: JsonObject): JsonObject {
  return answer.denial ? permissionDenial(answer.denial) : writeAnswer(answer, input, "updatedInput");
}
