import assert from "node:assert/strict";
import { Lines } from "../../src/hooks/context.ts";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { captured } from "./captured.ts";

/** A call that may change files excuses a repeat, and voids a check that ran meanwhile. These must do neither. */
const HARMLESS = {
  "claude-code": ["TaskCreate", "TaskUpdate", "AskUserQuestion", "ReadMcpResourceTool", "LSP"],
  "codex": ["update_plan", "request_user_input", "read_mcp_resource"],
  "gemini": ["update_topic", "ask_user", "read_mcp_resource", "get_internal_docs"],
};

for (const [host, tools] of Object.entries(HARMLESS)) {
  Deno.test(`${host}: planning, asking and looking up change no file, and a tool that we do not know may`, async () => {
    const [before] = captured(host, "shell-exit-0");
    const changes = (tool_name) =>
      new Lines().mayWrite(HOOK_HOSTS[host].read({ ...before, tool_name, tool_input: {} }).call);
    for (const tool of tools) assert.equal(await changes(tool), false, tool);
    assert.equal(await changes("discovered_tool_deploy"), true);
  });
}
