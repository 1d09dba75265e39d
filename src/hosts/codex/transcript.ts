// Reads the end of Codex's transcript, a file of JSON lines, into what it says about each call.
import { fileURLToPath } from "node:url";
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { asText, exited, NEVER_RAN, STILL_RUNNING, toolError, UNKNOWN } from "../common.ts";
import { type Ending, objectIn, textIn } from "../event.ts";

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
}

function tailOf(path: string): string {
  try {
    const { isFile, size } = Deno.statSync(path);
    // Opening a pipe would wait for a writer.
    if (!isFile) return "";
    const tail = new Uint8Array(Math.min(size, TRANSCRIPT_TAIL_BYTES));
    const file = Deno.openSync(path);
    try {
      file.seekSync(size - tail.length, Deno.SeekMode.Start);
      return new TextDecoder().decode(tail.subarray(0, file.readSync(tail) ?? 0));
    } finally {
      file.close();
    }
  } catch {
    // A session may keep no transcript, and then its outcomes are unknown.
    return "";
  }
}

/** The calls of one thread, in the order of their last mention. A line that is cut off or in another format is skipped. */
export function recordedCalls(path: string | undefined, thread: unknown): RecordedCall[] {
  const calls = new Map<string, RecordedCall>();
  const note = (id: unknown, part: Partial<RecordedCall>): void => {
    if (typeof id !== "string") return;
    const call = { ...calls.get(id), ...part, id };
    calls.delete(id);
    calls.set(id, call);
  };
  for (const line of path ? tailOf(path).split("\n") : []) {
    // A failed parse is slow, and a file of blank lines would need a million.
    if (!line.includes('"payload"')) continue;
    const payload = objectIn(objectIn(parseJson(line)).payload);
    switch (payload.type) {
      case "function_call":
      case "custom_tool_call":
        note(payload.call_id, { request: payload });
        break;
      case "function_call_output":
      case "custom_tool_call_output":
        note(payload.call_id, { reply: textIn(payload.output) });
        break;
      case "item_completed": {
        const item = objectIn(payload.item);
        // A forked thread starts with a copy of another's history, which is not its own work.
        if ((payload.thread_id ?? thread) === thread) note(item.id, { item });
        else calls.clear();
      }
    }
  }
  return [...calls.values()];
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
];
const STATE = /^Chunk ID: .*\nWall time: .*\nProcess (running|exited) /;
const CONTROL_C = "\x03";

function argumentsOf(request: JsonObject | undefined): JsonObject {
  return objectIn(parseJson(textIn(request?.arguments) ?? ""));
}

/** Whether a command was `running` or had `exited` when the model got its first reply. */
export function stateAtReply({ reply }: RecordedCall): string | undefined {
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
  const mcp = (server: unknown, tool: unknown) => `mcp__${server}__${tool}`.replace(/\W/g, "_");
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

function wasSentControlC(item: JsonObject, all: RecordedCall[]): boolean {
  return all.some(({ request }) => {
    if (request?.name !== "write_stdin") return false;
    const { session_id, chars } = argumentsOf(request);
    return String(session_id) === item.process_id && textIn(chars)?.includes(CONTROL_C);
  });
}

function commandEnding(item: JsonObject, all: RecordedCall[]): Ending {
  const { exit_code: code, status } = item;
  // A negative code is the host's own way to say that it has none.
  if (typeof code !== "number" || code < 0 || status !== (code === 0 ? "completed" : "failed")) return UNKNOWN;
  return wasSentControlC(item, all) ? UNKNOWN : exited(code, textIn(item.aggregated_output) ?? "");
}

function itemEnding(item: JsonObject, all: RecordedCall[]): Ending | undefined {
  if (item.type === "CommandExecution") return commandEnding(item, all);
  if (item.type !== "FileChange" && item.type !== "McpToolCall") return undefined;
  if (NOT_APPROVED.includes(textIn(objectIn(item.error).message) ?? "")) return NEVER_RAN;
  const output = asText(item.error ?? item.result ?? (item.stderr || item.stdout));
  if (item.status === "completed") return { outcome: "succeeded", output };
  return item.status === "failed" ? toolError({ kind: item.type === "FileChange" ? "edit" : "mcp" }, output) : UNKNOWN;
}

/** Undefined while the transcript says nothing of it. `all` is every call that was read with it. */
export function recordedEnding(call: RecordedCall, all: RecordedCall[]): Ending | undefined {
  const { request, item, reply = "" } = call;
  if (BLOCKED.test(reply) || FORBIDDEN.test(reply)) return NEVER_RAN;
  if (NOT_STARTED.test(reply)) return { outcome: "failed", output: reply, neverRan: true };
  // Any other rejection may be that of a second try, after a first one in the sandbox.
  if (REJECTED.test(reply) && argumentsOf(request).sandbox_permissions === "require_escalated") return NEVER_RAN;
  if (item) return itemEnding(item, all);
  if (reply.startsWith("apply_patch verification failed")) return { outcome: "failed", output: reply };
  return stateAtReply(call) === "running" ? STILL_RUNNING : undefined;
}
