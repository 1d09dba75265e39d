// What a call in Codex's transcript was, and how it ended.
import { fileURLToPath } from "node:url";
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { type Ending, objectIn, textIn } from "../events.ts";
import type { RecordedCall } from "./codex_transcript.ts";
import { asText, exited, NEVER_RAN, STILL_RUNNING, toolError, UNKNOWN } from "./endings.ts";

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
