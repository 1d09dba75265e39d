// Reads Qwen Code's hook events.
import { resolve } from "node:path";
import type { JsonObject } from "../../platform/json.ts";
import {
  asText,
  callIn,
  isAbridged,
  keyOf,
  type Moments,
  nameIn,
  NEVER_RAN,
  objectIn,
  readEvent,
  STILL_RUNNING,
  SYSTEM_DIALECT,
  textIn,
  UNKNOWN,
} from "../claude_format.ts";
import type { EndedCall, Ending, HookEvent, HookMoment, HostCall, ShellLine } from "../event.ts";
import { commandEnding } from "./commands.ts";
import { mcpOf } from "./tool_names.ts";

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
  shell: ["run_shell_command", "monitor"],
  edit: ["write_file", "edit", "notebook_edit"],
  read: [
    "read_file",
    "zoom_image",
    "list_directory",
    "glob",
    "grep_search",
    "lsp",
    "web_fetch",
    "web_search",
    "tool_search",
    "skill",
    "read_mcp_resource",
    "ask_user_question",
    "todo_write",
    "task_create",
    "task_list",
    "task_update",
    "list_agents",
    "cron_list",
    "get_goal",
    "update_goal",
    "enter_plan_mode",
    "exit_plan_mode",
  ],
};

/** Any other error of an MCP call, such as a time-out or a lost connection, leaves open whether the work was done. */
const SERVER_SAID_NO = /^MCP tool '[^\n]*?' reported tool error/;

/** How a prompt starts that the host wrote. */
const NOTICE = /^\s*<(system-reminder|task-notification)>/;

/** On Windows it runs lines in bash if it was started from Git's, and otherwise in cmd or PowerShell. */
function dialect(): ShellLine["dialect"] {
  return SYSTEM_DIALECT === "bash" || /^(MINGW|MSYS)/.test(Deno.env.get("MSYSTEM") ?? "") ? "bash" : SYSTEM_DIALECT;
}

/** `fields` are the event's own, or those of one call in its batch. Only `tool_call_id` is the same in both. */
function callOf(fields: JsonObject, event: JsonObject): HostCall {
  const cwd = textIn(event.cwd);
  const folder = cwd && resolve(cwd, textIn(objectIn(fields.tool_input).directory) ?? "");
  const call = callIn(fields, KINDS, mcpOf(fields.tool_name), { folder, dialect: dialect() });
  const id = nameIn(fields.tool_call_id) ?? call.id;
  // The model's provider makes this ID, and some count from 0 in each conversation.
  return { ...call, id: id && [id, nameIn(event.agent_id)].filter(Boolean).join(" ") };
}

function endingOfUse(call: HostCall, response: JsonObject): Ending {
  const { llmContent, returnDisplay } = response;
  if (call.kind === "shell") {
    const ending = commandEnding(textIn(llmContent) ?? "", call.shell?.line ?? "");
    return ending.output && isAbridged(response, "llmContent") ? { ...ending, outputKept: "ends" } : ending;
  }
  if (call.tool === "agent" && objectIn(returnDisplay).status === "background") return STILL_RUNNING;
  return llmContent === undefined ? UNKNOWN : { outcome: "succeeded", output: asText(llmContent) };
}

function endingOfFailure(call: HostCall, { error, is_interrupt }: JsonObject): Ending {
  const output = asText(error);
  if (is_interrupt === true) return UNKNOWN;
  if (call.kind === "mcp" && !SERVER_SAID_NO.test(output)) return UNKNOWN;
  if (call.kind !== "shell") return { outcome: "failed", output };
  const ending = commandEnding(output, call.shell?.line ?? "");
  return ending.outcome === "failed" ? ending : UNKNOWN;
}

/** A call that started has had an event of its own. */
function neverStarted(event: JsonObject): EndedCall[] {
  return [event.tool_calls].flat().map(objectIn).flatMap((entry) => {
    const { execution_status, error_type, error } = objectIn(entry.tool_response);
    if (execution_status !== "not_started") return [];
    const call = callOf(entry, event);
    const ending: Ending = error_type === "invalid_tool_params"
      ? { outcome: "failed", output: asText(error), neverRan: true }
      : NEVER_RAN;
    return [{ ...call, ...ending, key: keyOf(call) }];
  });
}

function endedAfterTool(event: JsonObject): EndedCall[] {
  if (event.hook_event_name === "PostToolBatch") return neverStarted(event);
  const call = callOf(event, event);
  const ending = event.hook_event_name === "PostToolUse"
    ? endingOfUse(call, objectIn(event.tool_response))
    : endingOfFailure(call, event);
  // The host makes this ID afresh for each call that starts, whatever the provider does.
  return [{ ...call, ...ending, key: nameIn(event.tool_use_id) ?? keyOf(call) }];
}

/** The host lists only subagents here, and no commands. */
function stillRunning(tasks: unknown): HookEvent["background"] {
  return [tasks].flat().map(objectIn).flatMap(({ id: given, status }) => {
    const id = nameIn(given);
    return id && status === "running" ? [{ id, kind: "subagent" as const }] : [];
  });
}

function ownFields(event: JsonObject, moment: HookMoment): Partial<HookEvent> {
  if (moment === "before_tool") return { call: callOf(event, event) };
  if (moment === "after_tool") return { ended: endedAfterTool(event) };
  if (moment === "stop") return { background: stillRunning(event.background_tasks) };
  if (moment !== "prompt") return {};
  // A person's prompt may lack `submitted_prompt` too, as when it is typed in Vim mode.
  const text = textIn(event.prompt) ?? "";
  return { prompt: { text, isNotice: event.submitted_prompt === undefined && NOTICE.test(text) } };
}

export function read(input: unknown): HookEvent | undefined {
  const event = readEvent(input, MOMENTS, ownFields);
  // After every batch of tools the host sends an empty prompt, and a batch that mostly holds nothing new.
  const isEmpty = event?.prompt?.text.trim() === "" || (event?.moment === "after_tool" && event.ended.length === 0);
  return isEmpty ? undefined : event;
}
