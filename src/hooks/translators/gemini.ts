import { isObject } from "../../platform/json.ts";
import type { Translator } from "../events.ts";

export const gemini: Translator = {
  moments: {
    SessionStart: "start",
    BeforeTool: "before_tool",
    AfterTool: "after_tool",
    AfterAgent: "stop",
    SessionEnd: "end",
  },
  acting: ["run_shell_command", "write_file", "replace"],
  outcome({ tool_name, tool_response }) {
    const { llmContent, error } = isObject(tool_response) ? tool_response : {};
    if (tool_name !== "run_shell_command" || typeof llmContent !== "string") {
      return { ok: !error, result: tool_response };
    }
    // A command that exits with a code sets no error, and every run prints a process group of its own.
    const ok = !error && !/^Exit Code: -?[1-9]/m.test(llmContent.slice(-300));
    return { ok, result: llmContent.replace(/^(Process Group PGID|Background PIDs): .*$/gm, "") };
  },
  denial: (reason) => ({ decision: "deny", reason }),
};
