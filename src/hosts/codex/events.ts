// Codex's events hold no exit code, and it sends none for a failed patch, an MCP error or a command that it left running.
// All of these are read from its transcript.
import type { JsonObject } from "../../platform/json.ts";
import { claudeCode } from "../claude_code/events.ts";
import {
  asText,
  callIn,
  guardedTools,
  keyOf,
  mcpNameIn,
  SYSTEM_DIALECT,
  toolError,
  UNKNOWN,
  withShellLine,
} from "../common.ts";
import { type EndedCall, type Ending, type HostCall, objectIn, textIn, type Translator } from "../event.ts";
import {
  asHookFields,
  folderOf,
  type RecordedCall,
  recordedCalls,
  recordedEnding,
  stateAtReply,
} from "./transcript.ts";

const KINDS = {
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

function callOf(event: JsonObject, folder: string | undefined): HostCall {
  return withShellLine(callIn(event, KINDS, mcpNameIn(event.tool_name)), folder, SYSTEM_DIALECT);
}

/** A command's response is its bare output, so nothing in it is a status. */
function endingInEvent(call: HostCall, response: unknown): Ending {
  const output = asText(response);
  if (call.kind === "shell") return { outcome: "unknown", output };
  if (call.kind === "edit") {
    const [heading, code] = PATCH_HEADING.exec(output) ?? [];
    return heading ? { outcome: code === "0" ? "succeeded" : "failed", output: output.slice(heading.length) } : UNKNOWN;
  }
  return objectIn(response).isError === true ? toolError(call, output) : { outcome: "succeeded", output };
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

export const codex: Translator = {
  moments: {
    SessionStart: "start",
    SubagentStart: "start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before_tool",
    PostToolUse: "after_tool",
    Stop: "stop",
    SubagentStop: "end",
    SessionEnd: "end",
  },
  // Every PostToolUse is of use, even after our own tools, because it finds the endings of earlier calls.
  // A changed matcher voids the person's trust in its hook, which Codex then skips silently.
  matchers: (enforce) => ({ PreToolUse: guardedTools(KINDS, "mcp__", enforce) }),
  startingCall(event) {
    const call = callOf(event, textIn(event.cwd));
    return call.shell ? { ...call, shell: { ...call.shell, isFolderGuessed: true } } : call;
  },
  endedCalls(event, moment) {
    if (moment === "start" || moment === "prompt" || moment === "before_tool") return [];
    const path = textIn(event.agent_transcript_path ?? event.transcript_path);
    const all = recordedCalls(path, event.agent_id ?? event.session_id);
    const others = all.filter(({ id }) => id !== event.tool_use_id);
    const late = others.flatMap((recorded) => lateCall(recorded, all)).slice(-MAX_LATE_CALLS);
    return moment === "after_tool" ? [...late, callOfEvent(event, all)] : late;
  },
  denial: claudeCode.denial,
};
