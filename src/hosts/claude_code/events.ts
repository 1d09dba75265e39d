import type { JsonObject } from "../../platform/json.ts";
import { SERVER_NAME } from "../../platform/program.ts";
import {
  asText,
  callIn,
  exited,
  guardedTools,
  keyOf,
  mcpNameIn,
  NEVER_RAN,
  STILL_RUNNING,
  toolError,
  toolsNotStartingWith,
  UNKNOWN,
  withShellLine,
} from "../common.ts";
import { type EndedCall, type Ending, type HostCall, objectIn, textIn, type Translator } from "../event.ts";

const KINDS = {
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

/** The host puts its note ahead of the output of a command that it killed. */
const CUT_SHORT = /^Exit code 1[34]\d\n(Command timed out after |\[Request interrupted by user)/;

/** "The user doesn't want to proceed" is left out, because it is not known to be said only before a call starts. */
const REFUSALS = [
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

function callOf(event: JsonObject, folder: string | undefined): HostCall {
  const call = callIn(event, KINDS, mcpOf(event));
  return withShellLine(call, folder, call.tool === "PowerShell" ? "powershell" : "bash");
}

/** After a line, `cwd` is where it ended. That is where it started only if it did not move. */
function startFolderAfter(event: JsonObject): string | undefined {
  return MAY_CHANGE_FOLDER.test(textIn(objectIn(event.tool_input).command) ?? "") ? undefined : textIn(event.cwd);
}

function shellEnding(response: JsonObject): Ending {
  if (response.backgroundTaskId || response.taskId) return STILL_RUNNING;
  if (response.interrupted || response.timedOutAfterMs || typeof response.stdout !== "string") return UNKNOWN;
  const output = [response.stdout, textIn(response.stderr)].filter(Boolean).join("\n");
  // The host excuses a code other than 0 when a line ends in grep, diff or the like, even if an earlier command gave it.
  return response.returnCodeInterpretation ? { outcome: "unknown", output } : exited(0, output);
}

function endingOfUse({ kind }: HostCall, { tool_response }: JsonObject): Ending {
  if (kind === "shell") return shellEnding(objectIn(tool_response));
  if (kind === "other" && objectIn(tool_response).status === "async_launched") return STILL_RUNNING;
  return { outcome: "succeeded", output: asText(tool_response) };
}

function endingOfFailure(call: HostCall, event: JsonObject): Ending {
  const error = asText(event.error);
  if (event.is_interrupt === true) return UNKNOWN;
  if (call.kind !== "shell") return toolError(call, error);
  if (CUT_SHORT.test(error)) return UNKNOWN;
  const [heading, code] = /^Exit code (-?[1-9]\d*)(?:\n|$)/.exec(error) ?? [];
  return heading ? exited(Number(code), error.slice(heading.length)) : toolError(call, error);
}

/**
 * A batch repeats every call of a reply with no status, and adds those that were stopped before they ran. A call that
 * ran and printed these same words has had its own event, which came first under the same key.
 */
function endingInBatch({ kind }: HostCall, response: string): Ending | undefined {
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

export const claudeCode: Translator = {
  moments: {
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
  },
  // The host ignores a matcher on PostToolBatch, which alone shows a refused call or an edit that did not apply.
  matchers(enforce) {
    const notOurs = toolsNotStartingWith(`mcp__${SERVER_NAME}__`, `mcp__plugin_${SERVER_NAME}_${SERVER_NAME}__`);
    return { PreToolUse: guardedTools(KINDS, "mcp__", enforce), PostToolUse: notOurs, PostToolUseFailure: notOurs };
  },
  startingCall: (event) => callOf(event, textIn(event.cwd)),
  endedCalls(event, moment) {
    if (moment !== "after_tool") return [];
    if (event.hook_event_name === "PostToolBatch") return endedInBatch(event.tool_calls);
    const call = callOf(event, startFolderAfter(event));
    const ending = event.hook_event_name === "PostToolUse" ? endingOfUse(call, event) : endingOfFailure(call, event);
    return [{ ...call, ...ending, key: keyOf(call) }];
  },
  withArguments: (updatedInput) => ({ updatedInput }),
  denial: (permissionDecisionReason) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason },
  }),
};
