import type { JsonObject } from "../../platform/json.ts";
import type { HostCall, Translator } from "../events.ts";
import { asText, callIn, keyOf, mcpNameIn, SYSTEM_DIALECT, withShellLine } from "./calls.ts";

const KINDS = {
  shell: ["Bash", "PowerShell", "Monitor"],
  edit: ["Edit", "MultiEdit", "Write", "NotebookEdit"],
  read: ["Read", "Grep", "Glob"],
};

function startingCall(input: JsonObject): HostCall {
  return withShellLine(
    callIn(input, KINDS, mcpNameIn(String(input.tool_name).replace(/^mcp__plugin_[^_]+_/, "mcp__"))),
    undefined,
    SYSTEM_DIALECT,
  );
}

const responses = {
  outcome: ({ hook_event_name, tool_response, error }: JsonObject) =>
    hook_event_name === "PostToolUseFailure" ? { ok: false, result: error } : { ok: true, result: tool_response },
};

export const claudeCode: Translator = {
  moments: {
    SessionStart: "start",
    SubagentStart: "start",
    PreToolUse: "before_tool",
    PostToolUse: "after_tool",
    PostToolUseFailure: "after_tool",
    Stop: "stop",
    SubagentStop: "end",
    SessionEnd: "end",
  },
  startingCall,
  endedCalls(input, moment) {
    if (moment !== "after_tool") return [];
    const call = startingCall(input);
    const { ok, result } = responses.outcome(input);
    return [{ ...call, key: keyOf(call), outcome: ok ? "succeeded" : "failed", output: asText(result) }];
  },
  withArguments: (updatedInput) => ({ updatedInput }),
  denial: (permissionDecisionReason) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason },
  }),
};
