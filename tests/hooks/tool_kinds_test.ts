import assert from "node:assert/strict";
import { mayChangeFiles } from "../../src/hooks/call_effects.ts";
import { TRANSLATORS } from "../../src/hosts/hosts.ts";

/** A call that may change files excuses a repeat, and voids a check that ran meanwhile. These must do neither. */
const HARMLESS = {
  "claude-code": ["TaskCreate", "TaskUpdate", "AskUserQuestion", "ReadMcpResourceTool", "LSP"],
  "codex": ["update_plan", "request_user_input", "read_mcp_resource"],
  "gemini": ["update_topic", "ask_user", "read_mcp_resource", "get_internal_docs"],
};

for (const [host, tools] of Object.entries(HARMLESS)) {
  Deno.test(`${host}: planning, asking and looking up change no file, and a tool that we do not know may`, async () => {
    const changes = (tool_name) => mayChangeFiles(TRANSLATORS[host].startingCall({ tool_name, tool_input: {} }));
    for (const tool of tools) assert.equal(await changes(tool), false, tool);
    assert.equal(await changes("discovered_tool_deploy"), true);
  });
}
