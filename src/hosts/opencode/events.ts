// Reads what plugin.js hands over: the `input` and `output` of one of OpenCode's hooks, or an `event` of its bus, beside
// what the plugin has seen of the session. A call that ends well has an after-hook, and any other only an event.
import { resolve } from "node:path";
import { isObject, type JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import {
  asText,
  callIn,
  exited,
  keyOf,
  nameIn,
  NEVER_RAN,
  objectIn,
  pathsInPatch,
  STILL_RUNNING,
  SYSTEM_DIALECT,
  textIn,
  toolError,
  UNKNOWN,
} from "../claude_format.ts";
import type { EndedCall, Ending, HookEvent, HookMoment, HostCall, ShellLine } from "../event.ts";
import { lastMessageIn, type RecentEvent, recentIn, wasStopped } from "./recent.ts";

/** By the name of the hook, or the type of the event. `session.start` is the plugin's own: the host has none on resuming. */
export const MOMENTS: Record<string, HookMoment> = {
  "session.start": "start",
  "session.compacted": "start",
  "chat.message": "prompt",
  "tool.execute.before": "before_tool",
  "tool.execute.after": "after_tool",
  "message.part.updated": "after_tool",
  "session.idle": "stop",
  dispose: "end",
};

export const KINDS = {
  shell: ["bash"],
  edit: ["edit", "write", "multiedit", "apply_patch"],
  read: [
    "read",
    "glob",
    "grep",
    "list",
    "lsp",
    "webfetch",
    "websearch",
    "codesearch",
    "skill",
    "question",
    "todowrite",
    "todoread",
    "invalid",
    "plan_enter",
    "plan_exit",
    "list_mcp_resources",
    "list_mcp_resource_templates",
    "read_mcp_resource",
  ],
};

export const OWN_TOOLS: string[] = Object.values(KINDS).flat();

/** How the host's own tools fail when the person or a permission rule stops them. */
const REFUSED =
  /^The user (rejected permission to use|has specified a rule which prevents you from using) this specific/;

/** The shell or the working folder is not there. */
const NOT_STARTED = /^NotFound: (FileSystem\.access|ChildProcess\.spawn) /;

const INTERRUPTED = /^(Tool execution aborted|Cancelled)$/;

/** The host gave up on an MCP server, or lost it. */
const MCP_UNANSWERED = /MCP error -3200[01]|timed out|AbortError|was aborted|connection (was )?closed|ECONNRESET/i;

/** It names a new file each time, which would hide a repeat. */
const TRUNCATION_NOTICE = /^\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n/;

function textsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];
}

/**
 * Reads `SERVER_TOOL`, where either name may hold underscores, so the longest of the known servers wins. One that was
 * added while the host runs is not known.
 */
function mcpOf(name: string, servers: string[]): HostCall["mcp"] {
  if (OWN_TOOLS.includes(name)) return undefined;
  const [known] = servers.map((server) => server.replace(/[^\w-]/g, "_"))
    .filter((server) => name.startsWith(`${server}_`)).sort((a, b) => b.length - a.length);
  const server = known ?? /^.+?(?=_.)/.exec(name)?.[0];
  return server ? { server, tool: name.slice(server.length + 1) } : undefined;
}

/** The tool is called `bash` whichever shell runs it. */
function dialectOf(shell: string | undefined): ShellLine["dialect"] {
  if (/(pwsh|powershell|cmd)(\.exe)?$/i.test(shell ?? "")) return "powershell";
  return /(^|[\\/])(ba|z|da|k)?sh(\.exe)?$/i.test(shell ?? "") ? "bash" : SYSTEM_DIALECT;
}

function editedPaths({ filePath, patchText }: JsonObject): string[] {
  return textsIn([filePath, ...pathsInPatch(textIn(patchText) ?? "")]);
}

function callOf(event: JsonObject, { tool, callID, messageID }: JsonObject, args: unknown): HostCall {
  // The model's provider makes a call's ID, and some count from 0 in each reply.
  const id = callID && textsIn([messageID ?? objectIn(event.session).reply, callID]).join(" ");
  const directory = textIn(event.directory);
  const folder = directory && resolve(directory, textIn(objectIn(args).workdir) ?? "");
  const call = callIn(
    { tool_name: tool, tool_use_id: id, tool_input: args },
    KINDS,
    mcpOf(textIn(tool) ?? "", textsIn(event.servers)),
    { folder, dialect: dialectOf(textIn(event.shell)) },
  );
  // Arguments that are too large to read have been replaced by a text.
  if (call.kind === "shell" && typeof args === "string") return { ...call, hasUnreadLine: true };
  return call.kind === "edit" ? { ...call, paths: editedPaths(objectIn(args)) } : call;
}

/** The exit code is a field of its own, which is null after a time-out, an interruption or a signal. */
function shellEnding(output: string, { exit, truncated }: JsonObject): Ending {
  if (typeof exit !== "number" || !Number.isInteger(exit)) return UNKNOWN;
  if (truncated === true) return { ...exited(exit, output.replace(TRUNCATION_NOTICE, "")), outputKept: "ends" };
  return exited(exit, output === "(no output)" ? "" : output);
}

function endingOfResult({ kind, tool }: HostCall, result: unknown): Ending {
  if (!isObject(result)) return UNKNOWN;
  const metadata = objectIn(result.metadata);
  if (kind === "shell") return shellEnding(textIn(result.output) ?? "", metadata);
  if (kind === "other" && metadata.background === true) return STILL_RUNNING;
  // A call of a tool that is not there is turned into one of `invalid`, which itself ends well.
  const hasFailed = result.isError === true || tool === "invalid";
  return { outcome: hasFailed ? "failed" : "succeeded", output: asText(result.content ?? result.output) };
}

/** An MCP server chooses the words of its errors, so they free no call. */
function endingOfError(call: HostCall, part: JsonObject, recent: RecentEvent[]): Ending {
  const state = objectIn(part.state);
  const error = asText(state.error);
  if (objectIn(state.metadata).interrupted === true || INTERRUPTED.test(error)) return UNKNOWN;
  if (wasStopped(recent, part.callID, call.kind === "shell")) return NEVER_RAN;
  if (call.kind !== "mcp" && REFUSED.test(error)) return NEVER_RAN;
  if (call.kind === "shell") return NOT_STARTED.test(error) ? NEVER_RAN : UNKNOWN;
  return toolError(call, error, MCP_UNANSWERED);
}

function endedCall(event: JsonObject, part: JsonObject | undefined): EndedCall {
  const [input, state] = [objectIn(event.input), objectIn(part?.state)];
  const call = part ? callOf(event, part, state.input) : callOf(event, input, input.args);
  const ending = part ? endingOfError(call, part, recentIn(event)) : endingOfResult(call, event.output);
  return { ...call, ...ending, key: keyOf(call) };
}

/** The host marks the parts that it wrote itself, such as a subagent's report. */
function promptOf({ parts }: JsonObject, isFollowUp: boolean): HookEvent["prompt"] {
  const typed = [parts].flat().filter(isObject).filter(({ synthetic }) => synthetic !== true);
  const text = textsIn(typed.map((part) => part.text)).join("\n");
  return { text, isNotice: isFollowUp || text.trim() === "" && typed.every(({ type }) => type === "text") };
}

/** `opencode run` exits as soon as its session is idle, and would not answer another prompt. */
function exitsWhenIdle(argv: string[]): boolean {
  return argv.includes("run") && !argv.includes("--interactive") && !argv.includes("-i");
}

/** No prompt of ours may follow a turn that the person or an error has ended. */
function stopOf(event: JsonObject): Partial<HookEvent> {
  const [session, lastMessage] = [objectIn(event.session), lastMessageIn(recentIn(event))];
  const isFinal = lastMessage === undefined || exitsWhenIdle(textsIn(event.argv));
  const subagents = [event.busy].flat().map(objectIn).filter(({ root }) => root === session.id).map(({ id }) => id);
  return {
    stoppedBefore: session.isFollowUp === true,
    lastMessage,
    isFinal,
    background: isFinal ? [] : textsIn(subagents).map((id) => ({ id, kind: "subagent" })),
  };
}

function fieldsAt(moment: HookMoment, event: JsonObject, part: JsonObject | undefined): Partial<HookEvent> {
  if (moment === "prompt") {
    return { prompt: promptOf(objectIn(event.output), objectIn(event.session).isFollowUp === true) };
  }
  if (moment === "before_tool") return { call: callOf(event, objectIn(event.input), objectIn(event.output).args) };
  if (moment === "after_tool") return { ended: [endedCall(event, part)] };
  return moment === "stop" ? stopOf(event) : {};
}

export function read(input: unknown): HookEvent | undefined {
  const event = objectIn(input);
  const [session, { type, properties }] = [objectIn(event.session), objectIn(event.event)];
  const name = textIn(event.hook === "event" ? type : event.hook);
  if (name !== undefined && !Object.hasOwn(MOMENTS, name)) return undefined;
  const id = nameIn(session.id ?? objectIn(event.input ?? properties).sessionID);
  if (name === undefined || !id) {
    throw new Refusal("INVALID_ARGUMENTS", "An OpenCode event is a JSON object with hook and session.id");
  }
  const part = name === "message.part.updated" ? objectIn(objectIn(properties).part) : undefined;
  if (part && objectIn(part.state).status !== "error") return undefined;

  const root = nameIn(session.root) ?? id;
  const subagent = root === id ? undefined : id;
  const moment = subagent && MOMENTS[name] === "stop" ? "end" : MOMENTS[name] as HookMoment;
  return {
    moment,
    session: root,
    subagent,
    subagentType: subagent && nameIn(session.agent),
    model: nameIn(objectIn(session.model).modelID),
    cwd: textIn(event.directory),
    ...name === "session.compacted" && { isCompacted: true },
    stoppedBefore: false,
    ended: [],
    ...fieldsAt(moment, event, part),
  };
}
