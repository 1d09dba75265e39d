import type { Translator } from "../events.ts";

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
  acting: ["Bash", "PowerShell", "Monitor", "Edit", "MultiEdit", "Write", "NotebookEdit"],
  outcome: ({ hook_event_name, tool_response, error }) =>
    hook_event_name === "PostToolUseFailure" ? { ok: false, result: error } : { ok: true, result: tool_response },
  denial: (permissionDecisionReason) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason },
  }),
};
