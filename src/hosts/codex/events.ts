// Reads Codex's hook events. They hold no exit code, and none comes for a failed patch, an MCP error or a command that
// was left running. All of these are read from the end of its transcript, a file of JSON lines.
import { fileURLToPath } from "node:url";
import { type JsonObject, parseJson, stringOf } from "../../platform/json.ts";
import {
  asText,
  callIn,
  exited,
  keyOf,
  mcpNameIn,
  type Moments,
  NEVER_RAN,
  objectIn,
  pathsInPatch,
  readEvent,
  RECENT_BYTES,
  STILL_RUNNING,
  SYSTEM_DIALECT,
  tailOf,
  textIn,
  toolError,
  UNKNOWN,
} from "../claude_format.ts";
import type { EndedCall, Ending, HookEvent, HookMoment, HostCall } from "../event.ts";
import { asksToLeaveSandbox, callThatNeverRan, maySendControlC } from "./scripts.ts";

export const MOMENTS: Moments = {
  SessionStart: "start",
  SubagentStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before_tool",
  PostToolUse: "after_tool",
  Stop: "stop",
  SubagentStop: "end",
  SessionEnd: "end",
};

export const KINDS = {
  shell: ["Bash", "shell", "shell_command", "exec_command", "write_stdin"],
  edit: ["apply_patch"],
  read: [
    "view_image",
    "update_plan",
    "request_user_input",
    "list_mcp_resources",
    "list_mcp_resource_templates",
    "read_mcp_resource",
  ],
};

/** Each event reports these again, so their number bounds its work. */
const MAX_LATE_CALLS = 32;

/** Codex ends the commands that it left running with SIGKILL, which is no failure of theirs. */
const KILLED = 137;

const PATCH_HEADING = /^Exit code: (\d+)\nWall time: .*\nOutput:\n/;

/** How the host says that it gave up waiting for an MCP server. */
const MCP_TIME_OUT = /timed out awaiting tools\/call/;

/** What Codex puts in place of the middle of a long output, in its transcript and in an event. */
const GAP = /\n\.\.\. command output truncated for persistence \.\.\.\n|…\d+ (?:tokens|chars) truncated…/;

/** Codex keeps about 64 KiB of a command's output, so this holds a dozen of the longest records. */
export const TRANSCRIPT_TAIL_BYTES = 1_048_576;

/** A call that a script of the model made has only an `item`. One that was stopped before it ran may have none. */
export interface RecordedCall {
  id: string;
  /** What the model asked for. */
  request?: JsonObject;
  /** What the model was told. The host's heading comes first, so no command can write its start. */
  reply?: string;
  /** The host's record of the call's end. */
  item?: JsonObject;
  /** When the item began, or else when the model asked. */
  startMs?: number;
  /** When the item or the script ended. */
  endMs?: number;
  /** What a script that failed threw. A script can throw any words. */
  error?: string;
}

function isScript({ request }: RecordedCall): boolean {
  return request?.name === "exec";
}

function sourceOf({ request }: RecordedCall): string {
  return textIn(request?.input) ?? "";
}

/** The texts of a script's output. The first is the host's heading, and the last of one that failed is its error. */
export function textsOf(output: unknown): string[] {
  return [output].flat().map((block) => textIn(block) ?? textIn(objectIn(block).text) ?? "");
}

/** The calls of one thread, in the order of their last mention. A line that is cut off or in another format is skipped. */
function recordedCalls(path: string | undefined, thread: unknown): RecordedCall[] {
  const calls = new Map<string, RecordedCall>();
  /** A slow script is given a cell's number, and its end is the reply to a `wait` for that cell. */
  const scriptsByCell = new Map<string, RecordedCall>();
  const note = (id: unknown, part: Partial<RecordedCall>): void => {
    if (typeof id !== "string") return;
    const call = { ...calls.get(id), ...part, id };
    calls.delete(id);
    calls.set(id, call);
  };
  const noteReply = ({ call_id: id, output }: JsonObject, atMs: number): void => {
    const call = calls.get(stringOf(id));
    const script = call?.request?.name === "wait"
      ? scriptsByCell.get(stringOf(argumentsOf(call.request).cell_id))
      : call;
    if (!script || !isScript(script)) return note(id, { reply: textIn(output) });
    // With notify() a script adds replies of its own, which are plain text.
    if (typeof output === "string" && sourceOf(script).includes("notify")) return;
    const [heading = "", ...printed] = textsOf(output);
    const [, cell] = /^Script running with cell ID (\S+)/.exec(heading) ?? [];
    if (cell) return void scriptsByCell.set(cell, script);
    const [, error] = /^Script error:\n(.*)/s.exec(printed.at(-1) ?? "") ?? [];
    note(script.id, { endMs: atMs, error: heading.startsWith("Script failed\n") ? error : undefined });
  };
  for (const line of tailOf(path, TRANSCRIPT_TAIL_BYTES).split("\n")) {
    // A failed parse is slow, and a file of blank lines would need a million.
    if (!line.includes('"payload"')) continue;
    const record = objectIn(parseJson(line));
    const [payload, atMs] = [objectIn(record.payload), Date.parse(textIn(record.timestamp) ?? "")];
    switch (payload.type) {
      case "function_call":
      case "custom_tool_call":
        note(payload.call_id, { request: payload, startMs: atMs });
        break;
      case "function_call_output":
      case "custom_tool_call_output":
        noteReply(payload, atMs);
        break;
      case "task_started": {
        // A script that had no reply at all by the next turn died with its host.
        const inCells = [...scriptsByCell.values()].map(({ id }) => id);
        for (const call of calls.values()) if (isScript(call) && !inCells.includes(call.id)) call.endMs ??= atMs;
        break;
      }
      case "item_completed": {
        const item = objectIn(payload.item);
        // A forked thread starts with a copy of another's history, which is not its own work.
        if ((payload.thread_id ?? thread) !== thread) calls.clear();
        else note(item.id, { item, ...timesOf(payload) });
      }
    }
  }
  return [...calls.values()];
}

/** When a completed item began and ended. A time that its record does not give is NaN. */
export function timesOf({ started_at_ms, completed_at_ms }: JsonObject): { startMs: number; endMs: number } {
  return { startMs: Number(stringOf(started_at_ms)), endMs: Number(stringOf(completed_at_ms)) };
}

/** A time that the transcript does not give counts as an overlap. */
function mayOverlap(one: RecordedCall, other: RecordedCall): boolean {
  return !(Number(one.endMs) < Number(other.startMs) || Number(other.endMs) < Number(one.startMs));
}

const BLOCKED = /^(Command|Tool call) blocked by PreToolUse hook/;
const NOT_STARTED = /^exec_command failed: .*Failed to create unified exec process/;
const REJECTED = /^exec_command failed: .*Rejected\(/;
/** The person's rules are asked before the first try. After the command comes the host's reason, or the rule's own. */
const FORBIDDEN = /^exec_command failed: CreateProcess \{ message: "Rejected\(\\"`.*` rejected: /;
/** The host's whole message for a tool's call that it never sent. A server's own error has other words before it. */
const NOT_APPROVED = [
  "MCP tool call cancelled: interactive approval is unavailable in exec mode",
  "MCP tool call requires approval, but approval policy is never",
  "user rejected MCP tool call",
  "user cancelled MCP tool call",
];
/** Most transcripts hold no refusal by the person, and need no parsing before a call. */
const MAY_HOLD_REFUSAL = /"declined"|user \w+ MCP tool call/;
/** A refusal that this many calls have followed has been reported. */
const RECENT_CALLS = 8;
const STATE = /^Chunk ID: .*\nWall time: .*\nProcess (running|exited) /;
const NO_PROCESS = "Failed to create unified exec process";
const CONTROL_C = "\x03";
/** Most scripts type into no command, and need no closer look. */
export const MAY_TYPE = /write_stdin|\btools\s*\[/;

export function argumentsOf(request: JsonObject | undefined): JsonObject {
  return objectIn(parseJson(textIn(request?.arguments) ?? ""));
}

/** Whether a command was `running` or had `exited` when the model got its first reply. */
function stateAtReply({ reply }: RecordedCall): string | undefined {
  return STATE.exec(reply ?? "")?.[1];
}

export function folderOf({ item }: RecordedCall): string | undefined {
  try {
    return fileURLToPath(textIn(item?.cwd) ?? "");
  } catch {
    // A call that is no command, or ran on another machine, has no folder here.
    return undefined;
  }
}

/** The tool and input that a hook event gives for this call, so that both ways of seeing it compare as equal. */
export function asHookFields({ request, item }: RecordedCall): JsonObject | undefined {
  const mcp = (server: unknown, tool: unknown) => `mcp__${stringOf(server)}__${stringOf(tool)}`.replace(/\W/g, "_");
  const given = argumentsOf(request);
  if (request?.name === "exec_command") return { tool_name: "Bash", tool_input: { command: given.cmd } };
  if (request?.name === "apply_patch") return { tool_name: "apply_patch", tool_input: { command: request.input } };
  if (item?.type === "CommandExecution") {
    return { tool_name: "Bash", tool_input: { command: [item.command].flat().at(-1) } };
  }
  if (item?.type === "FileChange") return { tool_name: "apply_patch", tool_input: item.changes };
  if (item?.type === "McpToolCall") return { tool_name: mcp(item.server, item.tool), tool_input: item.arguments };
  const [, server] = /^mcp__(.+)/.exec(textIn(request?.namespace) ?? "") ?? [];
  return server ? { tool_name: mcp(server, request?.name), tool_input: given } : undefined;
}

/** A command may exit with 0 at a Ctrl-C, and its record then shows no trace of one. */
function mayHaveHadControlC(command: RecordedCall, all: RecordedCall[]): boolean {
  const processId = command.item?.process_id;
  return all.some((other) => {
    if (isScript(other)) {
      const source = sourceOf(other);
      return MAY_TYPE.test(source) && mayOverlap(command, other) && maySendControlC(source, processId);
    }
    if (other.request?.name !== "write_stdin") return false;
    const { session_id, chars } = argumentsOf(other.request);
    return stringOf(session_id) === processId && textIn(chars)?.includes(CONTROL_C);
  });
}

export function withGap(ending: Ending): Ending {
  return GAP.test(ending.output ?? "") ? { ...ending, outputKept: "ends" } : ending;
}

function commandEnding(command: RecordedCall, all: RecordedCall[]): Ending {
  const { exit_code: code, status, process_id, aggregated_output } = objectIn(command.item);
  const output = textIn(aggregated_output) ?? "";
  // A command that ran has a process, so it cannot have printed these words itself.
  if (code === -1 && process_id === undefined && output.startsWith(NO_PROCESS)) {
    return { outcome: "failed", output, neverRan: true };
  }
  // A negative code is the host's own way to say that it has none.
  if (typeof code !== "number" || code < 0 || status !== (code === 0 ? "completed" : "failed")) return UNKNOWN;
  return mayHaveHadControlC(command, all) ? UNKNOWN : withGap(exited(code, output));
}

function toolEnding(item: JsonObject): Ending | undefined {
  if (item.type !== "FileChange" && item.type !== "McpToolCall") return undefined;
  if (NOT_APPROVED.includes(textIn(objectIn(item.error).message) ?? "")) return NEVER_RAN;
  const output = asText(item.error ?? item.result ?? (item.stderr || item.stdout));
  if (item.status === "completed") return { outcome: "succeeded", output };
  if (item.status !== "failed") return UNKNOWN;
  return toolError({ kind: item.type === "FileChange" ? "edit" : "mcp" }, output, MCP_TIME_OUT);
}

function isRefusal(reply: string, args: JsonObject): boolean {
  if (BLOCKED.test(reply) || FORBIDDEN.test(reply)) return true;
  // Any other rejection may be that of a second try, after a first one in the sandbox.
  return REJECTED.test(reply) && args.sandbox_permissions === "require_escalated";
}

/**
 * A command that is declined may have had a first try in the sandbox, unless it asked to leave the sandbox from the
 * start. Of a script's call, only the script's source shows that.
 */
function wasDeclinedAtOnce(call: RecordedCall, all: RecordedCall[]): boolean {
  const { request, item } = call;
  if (item?.type !== "CommandExecution" || item.status !== "declined" || item.process_id !== undefined) return false;
  if (request) return argumentsOf(request).sandbox_permissions === "require_escalated";
  const [script, ...others] = all.filter((other) => isScript(other) && mayOverlap(call, other));
  const line = [item.command].flat().at(-1);
  return script !== undefined && others.length === 0 && asksToLeaveSandbox(sourceOf(script), line);
}

/** Undefined while the transcript says nothing of it. `all` is every call that was read with it. */
export function recordedEnding(call: RecordedCall, all: RecordedCall[]): Ending | undefined {
  const { request, item, reply = "" } = call;
  if (NOT_STARTED.test(reply) && !FORBIDDEN.test(reply)) return { outcome: "failed", output: reply, neverRan: true };
  if (isRefusal(reply, argumentsOf(request)) || wasDeclinedAtOnce(call, all)) return NEVER_RAN;
  if (item) return item.type === "CommandExecution" ? commandEnding(call, all) : toolEnding(item);
  if (reply.startsWith("apply_patch verification failed")) return { outcome: "failed", output: reply };
  return stateAtReply(call) === "running" ? { ...STILL_RUNNING, endWillShow: true } : undefined;
}

/** An event gives a patch, and the transcript an object whose keys are the paths. */
function patchedPaths(input: JsonObject): string[] {
  const patch = textIn(input.command);
  if (patch === undefined) return Object.keys(input).filter((key) => /[\\/]/.test(key));
  return pathsInPatch(patch);
}

export function callOf(event: JsonObject, folder: string | undefined): HostCall {
  const call = callIn(event, KINDS, mcpNameIn(event.tool_name), { folder, dialect: SYSTEM_DIALECT });
  return call.kind === "edit" ? { ...call, paths: patchedPaths(objectIn(call.input)) } : call;
}

/** A command's response is its bare output, so nothing in it is a status. */
function endingInEvent(call: HostCall, response: unknown): Ending {
  const output = asText(response);
  if (call.kind === "shell") return withGap({ outcome: "unknown", output });
  if (call.kind === "edit") {
    const [heading, code] = PATCH_HEADING.exec(output) ?? [];
    return heading ? { outcome: code === "0" ? "succeeded" : "failed", output: output.slice(heading.length) } : UNKNOWN;
  }
  return objectIn(response).isError === true ? toolError(call, output, MCP_TIME_OUT) : { outcome: "succeeded", output };
}

function callOfEvent(event: JsonObject, all: RecordedCall[]): EndedCall {
  const recorded = all.find(({ id, item }) => item && id === event.tool_use_id);
  const call = callOf(event, (recorded && folderOf(recorded)) ?? textIn(event.cwd));
  const ending = (recorded && recordedEnding(recorded, all)) ?? endingInEvent(call, event.tool_response);
  return { ...call, ...ending, key: keyOf(call) };
}

/** The call, unless it is of a sort that gets an event of its own. */
function lateCall(recorded: RecordedCall, all: RecordedCall[]): EndedCall[] {
  if (stateAtReply(recorded) === "exited") return [];
  const [fields, ending] = [asHookFields(recorded), recordedEnding(recorded, all)];
  if (!fields || !ending) return [];
  const call = callOf({ ...fields, tool_use_id: recorded.id }, folderOf(recorded));
  if (call.kind !== "shell" && ending.outcome === "succeeded") return [];
  // The real ending is still to come, and must not be taken for a second delivery of this one.
  const key = ending.stillRunning ? `${keyOf(call)} running` : keyOf(call);
  return [{ ...call, ...(ending.exitCode === KILLED ? UNKNOWN : ending), key, late: true }];
}

/** The host records no ID for a script's call that it refused, so the call is known by when the script ran. */
function refusedInScript(script: RecordedCall, all: RecordedCall[]): EndedCall[] {
  const { id, error = "", startMs: fromMs, endMs: toMs } = script;
  if (!fromMs || !toMs || !(BLOCKED.test(error) || REJECTED.test(error))) return [];
  const { tool = "", args = {} } = callThatNeverRan(sourceOf(script)) ?? {};
  if (!isRefusal(error, args)) return [];
  // Another script may have started an equal call in the same time.
  if (all.some((other) => other !== script && isScript(other) && mayOverlap(script, other))) return [];
  const isCommand = tool === "exec_command" && typeof args.cmd === "string";
  if (!isCommand && !mcpNameIn(tool)) return [];
  const fields = isCommand
    ? { tool_name: "Bash", tool_input: { command: args.cmd } }
    : { tool_name: tool, tool_input: args };
  const call = callOf(fields, undefined);
  return [{ ...call, ...NEVER_RAN, key: `${id} refused`, late: true, startedBetween: { fromMs, toMs } }];
}

/** The host waits at least this long for a command before it leaves it running, and then sends no event. */
const SHORTEST_WAIT_MS = 250;

function finishedCalls(all: RecordedCall[], sinceMs: number): EndedCall[] | undefined {
  if (all.length === 0) return undefined;
  return all.filter(({ item, endMs = 0 }) => item && endMs >= sinceMs).flatMap((recorded) => {
    const { id, request, startMs = 0, endMs = 0 } = recorded;
    const [fields, ending] = [asHookFields(recorded), recordedEnding(recorded, all)];
    if (!fields || !ending || ending.neverRan || ending.exitCode === KILLED) return [];
    const call = callOf({ ...fields, tool_use_id: id }, folderOf(recorded));
    const wasAwaited = request ? stateAtReply(recorded) === "exited" : endMs - startMs < SHORTEST_WAIT_MS;
    const isOwed = call.kind === "shell" ? wasAwaited : call.kind === "mcp" || request?.name === "apply_patch";
    return { ...call, ...ending, key: keyOf(call), late: true, isOwedEvent: isOwed && ending.outcome === "succeeded" };
  });
}

function transcriptOf(event: JsonObject): string | undefined {
  return textIn(event.agent_transcript_path ?? event.transcript_path);
}

function callsOfThread(event: JsonObject): RecordedCall[] {
  return recordedCalls(transcriptOf(event), event.agent_id ?? event.session_id);
}

/** A person's "no" ends the turn with no event, so the next one is a prompt or the start of a call. */
function refusedEarlier(event: JsonObject): EndedCall[] {
  if (!MAY_HOLD_REFUSAL.test(tailOf(transcriptOf(event), RECENT_BYTES))) return [];
  const all = callsOfThread(event);
  return all.slice(-RECENT_CALLS).flatMap((recorded) => lateCall(recorded, all)).filter(({ neverRan }) => neverRan);
}

function ownFields(event: JsonObject, moment: HookMoment): Partial<HookEvent> {
  if (moment === "start") return {};
  if (moment === "prompt") return { ended: refusedEarlier(event) };
  if (moment === "before_tool") {
    const call = callOf(event, textIn(event.cwd));
    const ended = refusedEarlier(event);
    return { call: call.shell ? { ...call, shell: { ...call.shell, isFolderGuessed: true } } : call, ended };
  }
  const all = callsOfThread(event);
  const late = all.filter(({ id }) => id !== event.tool_use_id)
    .flatMap((recorded) => isScript(recorded) ? refusedInScript(recorded, all) : lateCall(recorded, all))
    .slice(-MAX_LATE_CALLS);
  if (moment === "stop") return { ended: late, finishedSince: (ms) => finishedCalls(all, ms) };
  return { ended: moment === "after_tool" ? [...late, callOfEvent(event, all)] : late };
}

export function read(input: unknown): HookEvent | undefined {
  return readEvent(input, MOMENTS, ownFields);
}
