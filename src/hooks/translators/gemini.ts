import { isObject, type JsonObject } from "../../platform/json.ts";
import type { HostCall, Translator } from "../events.ts";
import { asText, callIn, keyOf, mcpNameIn, SYSTEM_DIALECT, withShellLine } from "./calls.ts";

const KINDS = { shell: ["run_shell_command"], edit: ["write_file", "replace"], read: ["read_file"] };

function startingCall(input: JsonObject): HostCall {
  return withShellLine(
    callIn(input, KINDS, mcpNameIn(String(input.tool_name).replace(/^mcp_([^_]+)_/, "mcp__$1__"))),
    undefined,
    SYSTEM_DIALECT,
  );
}

const responses = {
  outcome({ tool_name, tool_response }: JsonObject) {
    const { llmContent, error } = isObject(tool_response) ? tool_response : {};
    if (tool_name !== "run_shell_command" || typeof llmContent !== "string") {
      return { ok: !error, result: tool_response };
    }
    // A command that exits with a code sets no error, and every run prints a process group of its own.
    const ok = !error && !/^Exit Code: -?[1-9]/m.test(llmContent.slice(-300));
    return { ok, result: llmContent.replace(/^(Process Group PGID|Background PIDs): .*$/gm, "") };
  },
};

export const gemini: Translator = {
  moments: {
    SessionStart: "start",
    BeforeTool: "before_tool",
    AfterTool: "after_tool",
    AfterAgent: "stop",
    SessionEnd: "end",
  },
  startingCall,
  endedCalls(input, moment) {
    if (moment !== "after_tool") return [];
    const call = startingCall(input);
    const { ok, result } = responses.outcome(input);
    return [{ ...call, key: keyOf(call), outcome: ok ? "succeeded" : "failed", output: asText(result) }];
  },
  withArguments: (tool_input) => ({ tool_input }),
  denial: (reason) => ({ decision: "deny", reason }),
};
