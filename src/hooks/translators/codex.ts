import { isObject, type JsonObject } from "../../platform/json.ts";
import type { HostCall, Translator } from "../events.ts";
import { asText, callIn, keyOf, mcpNameIn, SYSTEM_DIALECT, withShellLine } from "./calls.ts";
import { claudeCode } from "./claude_code.ts";

const { PostToolUseFailure: _, ...moments } = claudeCode.moments;

const KINDS = {
  shell: ["Bash", "shell", "shell_command", "exec_command", "write_stdin"],
  edit: ["apply_patch"],
  read: ["view_image"],
};

function startingCall(input: JsonObject): HostCall {
  return withShellLine(callIn(input, KINDS, mcpNameIn(input.tool_name)), undefined, SYSTEM_DIALECT);
}

const responses = {
  outcome({ tool_response: result }: JsonObject) {
    if (isObject(result)) return { ok: result.isError !== true && !result.exit_code, result };
    if (typeof result !== "string") return { ok: true, result };
    const failed = /^(Exit code:|Process exited with code) -?[1-9]/m.test(result.slice(0, 200));
    // These lines differ between two runs that gave the same output.
    return { ok: !failed, result: result.replace(/^(Wall time|Chunk ID): .*$/gm, "") };
  },
};

/** Codex has no failure event, so a call counts as failed only where its response says so. */
export const codex: Translator = {
  moments,
  startingCall,
  endedCalls(input, moment) {
    if (moment !== "after_tool") return [];
    const call = startingCall(input);
    const { ok, result } = responses.outcome(input);
    return [{ ...call, key: keyOf(call), outcome: ok ? "succeeded" : "failed", output: asText(result) }];
  },
  denial: claudeCode.denial,
};
