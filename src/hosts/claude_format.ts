// The hook format that Claude Code began, and that most other hosts follow: the fields that they all spell alike in
// events, answers and settings. What one of them does differently is in its own folder.
import { isObject, type JsonObject, storableText } from "../platform/json.ts";
import { IS_WINDOWS, type Launch } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { commandLine } from "../platform/shell.ts";
import { clip } from "../platform/text.ts";
import {
  ABRIDGED,
  type Answer,
  type CallKind,
  type Ending,
  type HookEvent,
  type HookMoment,
  type HostCall,
  type ShellLine,
} from "./event.ts";
import { hookToolHandler } from "./hook_tool.ts";
import { HOOK_TIMEOUT_SECONDS, type Subscription } from "./host.ts";

/** A host's own tools. One that is not listed is of the kind `other`. */
export type ToolKinds = Record<"shell" | "edit" | "read", string[]>;

/** The events to subscribe to, by the host's names. */
export type Moments = Record<string, HookMoment>;

/** Models word these afresh each time, which would hide a repeat. */
const WORDING = ["description", "instruction"];

/** A host may add this to every tool, to order the calls of one reply. */
const SCHEDULING = ["wait_for_previous"];

const MAX_NAME_CHARS = 128;

/** How much of a transcript is searched for a person's refusal. It is read before most calls, so it is small. */
export const RECENT_BYTES = 262_144;

/** By the event that follows a refusal, the model may have replied once more. An older one has been reported. */
export const RECENT_REPLIES = 2;

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** A name or ID that is safe to store and to show. */
export function nameIn(value: unknown): string | undefined {
  if (typeof value !== "string" || value === "") return undefined;
  return clip(storableText(value).replace(/\p{Cc}/gu, " "), MAX_NAME_CHARS);
}

/** How much is read of the file in which a host saves a long output. */
export const SAVED_TAIL_BYTES = 262_144;

/** The end of a file that an event names, such as a transcript. Empty if there is none: a session need not keep one. */
export function tailOf(path: string | undefined, maxBytes: number): string {
  if (!path) return "";
  try {
    const { isFile, size } = Deno.statSync(path);
    // Opening a pipe would wait for a writer.
    if (!isFile) return "";
    const tail = new Uint8Array(Math.min(size, maxBytes));
    const file = Deno.openSync(path);
    try {
      file.seekSync(size - tail.length, Deno.SeekMode.Start);
      return new TextDecoder().decode(tail.subarray(0, file.readSync(tail) ?? 0));
    } finally {
      file.close();
    }
  } catch {
    return "";
  }
}

/**
 * Reads the fields that the hosts share, and takes the rest from `ownFields`. Undefined for an event that is none of our
 * business.
 */
export function readEvent(
  input: unknown,
  moments: Moments,
  ownFields: (event: JsonObject, moment: HookMoment) => Partial<HookEvent>,
): HookEvent | undefined {
  const session = isObject(input) ? nameIn(input.session_id) : undefined;
  if (!isObject(input) || !session || typeof input.hook_event_name !== "string") {
    throw new Refusal("INVALID_ARGUMENTS", "A hook event is a JSON object with hook_event_name and session_id");
  }
  if (!Object.hasOwn(moments, input.hook_event_name)) return undefined;
  const moment = moments[input.hook_event_name] as HookMoment;
  return {
    moment,
    session,
    subagent: nameIn(input.agent_id),
    subagentType: nameIn(input.agent_type),
    model: nameIn(input.model),
    cwd: textIn(input.cwd),
    stoppedBefore: input.stop_hook_active === true,
    ...input.source === "compact" && { isCompacted: true },
    prompt: moment === "prompt" ? { text: textIn(input.prompt) ?? "", isNotice: false } : undefined,
    lastMessage: moment === "stop" ? textIn(input.last_assistant_message) : undefined,
    ended: [],
    ...ownFields(input, moment),
  };
}

function kindOf(tool: string, kinds: ToolKinds): CallKind {
  return (["shell", "edit", "read"] as const).find((kind) => kinds[kind].includes(tool)) ?? "other";
}

function without(input: unknown, names: string[]): unknown {
  if (!isObject(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([name]) => !names.includes(name)));
}

function editedPaths(input: JsonObject): string[] {
  const named = textIn(input.file_path ?? input.notebook_path);
  return named ? [named] : [];
}

export function isAbridged(object: object, member: string): boolean {
  return (object as { [ABRIDGED]?: unknown[] })[ABRIDGED]?.includes(member) ?? false;
}

function shellLineIn(event: JsonObject, place: Omit<ShellLine, "line">): Pick<HostCall, "shell" | "hasUnreadLine"> {
  const input = event.tool_input;
  if (isObject(input) ? isAbridged(input, "command") : isAbridged(event, "tool_input")) return { hasUnreadLine: true };
  const line = textIn(objectIn(input).command);
  return line === undefined ? {} : { shell: { line, ...place } };
}

/** `place` is where and by which shell its line is run, if it turns out to have one. */
export function callIn(
  event: JsonObject,
  kinds: ToolKinds,
  mcp: HostCall["mcp"],
  place: Omit<ShellLine, "line">,
): HostCall {
  const tool = nameIn(event.tool_name) ?? "unknown";
  const kind = mcp ? "mcp" : kindOf(tool, kinds);
  // To any other tool, a description may be the very thing that is written.
  const noise = kind === "shell" || kind === "edit" ? [...WORDING, ...SCHEDULING] : SCHEDULING;
  const call = { id: nameIn(event.tool_use_id), tool, kind, input: without(event.tool_input, noise), mcp };
  if (kind === "shell") return { ...call, ...shellLineIn(event, place) };
  return kind === "edit" ? { ...call, paths: editedPaths(objectIn(event.tool_input)) } : call;
}

/** The shell of a host that has one shell tool on every system. */
export const SYSTEM_DIALECT = Deno.build.os === "windows" ? "powershell" : "bash";

/** Reads `mcp__SERVER__TOOL`. */
export function mcpNameIn(toolName: unknown): HostCall["mcp"] {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(textIn(toolName) ?? "") ?? [];
  return server && tool ? { server, tool } : undefined;
}

/** The files that a patch in OpenAI's format names. */
export function pathsInPatch(patch: string): string[] {
  return patch.matchAll(/^[ \t]*\*\*\* (?:\w+ File|Move to):(.+)$/gm).map(([, path = ""]) => path.trim()).toArray();
}

/** Nothing shows that a call with no ID was reported before, so it counts each time. */
export function keyOf({ id }: HostCall): string {
  return id ?? crypto.randomUUID();
}

export const UNKNOWN: Ending = { outcome: "unknown" };
export const STILL_RUNNING: Ending = { outcome: "unknown", stillRunning: true };
export const NEVER_RAN: Ending = { outcome: "unknown", neverRan: true };

export function exited(exitCode: number, output: string): Ending {
  return { outcome: exitCode === 0 ? "succeeded" : "failed", exitCode, output };
}

/** `timeOut` is how the host says that it gave up waiting for an MCP server, which may have done the work even so. */
export function toolError({ kind }: Pick<HostCall, "kind">, output: string, timeOut: RegExp): Ending {
  return kind === "mcp" && timeOut.test(output) ? UNKNOWN : { outcome: "failed", output };
}

export function asText(result: unknown): string {
  return textIn(result) ?? JSON.stringify(result ?? null);
}

export function permissionDenial(permissionDecisionReason: string): JsonObject {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason } };
}

/**
 * Any answer but a denial, to the event `input`. `argumentsField` is where the host takes a call's new arguments
 * without deciding anything about its permission, if it has such a field.
 */
export function writeAnswer(answer: Answer, input: JsonObject, argumentsField?: string): JsonObject {
  const { context, message, sendBack, addedArguments } = answer;
  if (sendBack) return { decision: "block", reason: sendBack, systemMessage: message };
  const rewrite = addedArguments && argumentsField
    ? { [argumentsField]: { ...objectIn(input.tool_input), ...addedArguments } }
    : undefined;
  if (!context && !rewrite) return { systemMessage: message };
  const hookSpecificOutput = { hookEventName: input.hook_event_name, additionalContext: context, ...rewrite };
  return { systemMessage: message, hookSpecificOutput };
}

/**
 * For a host that takes some exit codes above 1 for a denial, even of the person's prompt. A shell or a crash may give
 * any code, and with 1 the host warns and goes on. At a time-out the host may signal only its shell, bash, and then wait
 * for whatever holds the pipes, so the shell ends the program.
 */
export function commandFailingWith1(launch: Launch): string {
  const inBash = " <&0 & trap 'kill -9 $!' TERM; wait $! || exit 1";
  return commandLine(launch) + (IS_WINDOWS ? "; if ($LASTEXITCODE -ne 0) { exit 1 }" : inBash);
}

/** The setting that runs `command` at these events. With a `server`, those that only observe go to that instead. */
export function hooksSetting(events: Subscription[], command: JsonObject, server?: string): JsonObject {
  const entryOf = ({ matcher, fields, timeout }: Subscription): JsonObject => {
    const handler = server && fields
      ? hookToolHandler(server, fields, HOOK_TIMEOUT_SECONDS)
      : { type: "command", ...command, ...timeout && { timeout } };
    return { matcher, hooks: [handler] };
  };
  const byEvent = [...Map.groupBy(events, ({ event }) => event)];
  return { hooks: Object.fromEntries(byEvent.map(([event, all]) => [event, all.map(entryOf)])) };
}
