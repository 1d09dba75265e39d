import { isObject } from "../../platform/json.ts";
import { claudeCode } from "./claude_code.ts";
import type { Translator } from "../events.ts";

const { PostToolUseFailure: _, ...moments } = claudeCode.moments;

/** Codex has no failure event, so a call counts as failed only where its response says so. */
export const codex: Translator = {
  moments,
  acting: ["Bash", "apply_patch", "shell", "shell_command", "exec_command", "write_stdin"],
  outcome({ tool_response: result }) {
    if (isObject(result)) return { ok: result.isError !== true && !result.exit_code, result };
    if (typeof result !== "string") return { ok: true, result };
    const failed = /^(Exit code:|Process exited with code) -?[1-9]/m.test(result.slice(0, 200));
    // These lines differ between two runs that gave the same output.
    return { ok: !failed, result: result.replace(/^(Wall time|Chunk ID): .*$/gm, "") };
  },
  denial: claudeCode.denial,
};
