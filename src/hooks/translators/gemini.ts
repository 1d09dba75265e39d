import { resolve } from "node:path";
import { smallSha256 } from "../../platform/small_digest.ts";
import type { JsonObject } from "../../platform/json.ts";
import { SERVER_NAME } from "../../platform/program.ts";
import { type Ending, type HostCall, objectIn, textIn, type Translator } from "../events.ts";
import { callIn, keyOf, mcpNameIn, SYSTEM_DIALECT, withShellLine } from "./calls.ts";
import { asText, toolError, UNKNOWN } from "./endings.ts";
import { shellEnding } from "./gemini_shell.ts";
import { guardedTools, toolsNotStartingWith } from "./matchers.ts";

const KINDS = {
  shell: ["run_shell_command"],
  edit: ["write_file", "replace"],
  read: [
    "read_file",
    "read_many_files",
    "list_directory",
    "glob",
    "grep_search",
    "web_fetch",
    "google_web_search",
    "get_internal_docs",
    "list_mcp_resources",
    "read_mcp_resource",
    "ask_user",
    "write_todos",
    "update_topic",
  ],
};

/** The name `mcp_SERVER_TOOL` is the second choice, since a server's name may hold an underscore too. */
function mcpOf(event: JsonObject): HostCall["mcp"] {
  const { server_name: server, tool_name: tool } = objectIn(event.mcp_context);
  if (typeof server === "string" && typeof tool === "string") return { server, tool };
  return mcpNameIn(textIn(event.tool_name)?.replace(/^mcp_([^_]+)_/, "mcp__$1__"));
}

function startingCall(event: JsonObject): HostCall {
  const cwd = textIn(event.cwd);
  const folder = cwd && resolve(cwd, textIn(objectIn(event.tool_input).dir_path) ?? "");
  return withShellLine(callIn(event, KINDS, mcpOf(event)), folder, SYSTEM_DIALECT);
}

function endingOf(call: HostCall, { llmContent, returnDisplay, error }: JsonObject): Ending {
  if (error) return toolError(call, asText(objectIn(error).message ?? error));
  if (call.kind === "shell") return shellEnding(textIn(llmContent) ?? "", returnDisplay);
  return llmContent === undefined ? UNKNOWN : { outcome: "succeeded", output: asText(llmContent) };
}

/** A call has no ID, but its event is stamped to the millisecond: a second delivery has the stamp, a repeat another. */
function keyOfEvent(call: HostCall, { timestamp, tool_response }: JsonObject): string {
  return timestamp ? smallSha256(JSON.stringify([timestamp, call.tool, call.input, tool_response])) : keyOf(call);
}

export const gemini: Translator = {
  moments: {
    SessionStart: "start",
    BeforeAgent: "prompt",
    BeforeTool: "before_tool",
    AfterTool: "after_tool",
    AfterAgent: "stop",
    SessionEnd: "end",
  },
  matchers: (enforce) => ({
    BeforeTool: guardedTools(KINDS, "mcp_", enforce),
    AfterTool: toolsNotStartingWith(`mcp_${SERVER_NAME}_`),
  }),
  startingCall,
  endedCalls(event, moment) {
    if (moment !== "after_tool") return [];
    const call = startingCall(event);
    return [{ ...call, ...endingOf(call, objectIn(event.tool_response)), key: keyOfEvent(call, event) }];
  },
  withArguments: (tool_input) => ({ tool_input }),
  denial: (reason) => ({ decision: "deny", reason }),
};
