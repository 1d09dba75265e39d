import assert from "node:assert/strict";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { isOurTool } from "../../src/hooks/context.ts";
import { captured, HOSTS, situationsOf } from "./captured.ts";

/** Tools that no captured event shows, and servers whose names are close to ours. */
const OTHER_TOOLS = [
  ...["PowerShell", "Monitor", "MultiEdit", "NotebookEdit", "shell", "shell_command", "exec_command", "write_stdin"],
  ...["mcp__pack__r", "mcp__other__mcp__packr__task", "mcp__plugin_packr_other__task", "mcp_other_mcp_packr_task"],
];

function startsHook(host, { hook_event_name, tool_name }, enforce) {
  return HOOK_HOSTS[host].subscriptions(enforce)
    .some(({ event, matcher = "" }) => event === hook_event_name && new RegExp(matcher).test(tool_name));
}

function toolEventsOf(host) {
  const events = situationsOf(host).flatMap((situation) => captured(host, situation))
    .filter((event) => event.tool_name && HOOK_HOSTS[host].read(event));
  const others = [...new Set(events.map(({ hook_event_name }) => hook_event_name))].flatMap((hook_event_name) =>
    OTHER_TOOLS.map((tool_name) => ({ session_id: "one", hook_event_name, tool_name, tool_input: { command: "ls" } }))
  );
  return [...events, ...others];
}

for (const host of HOSTS) {
  Deno.test(`${host}: a matcher keeps from us only events that we would not act on`, () => {
    for (const enforce of [false, true]) {
      const kept = toolEventsOf(host).filter((input) => !startsHook(host, input, enforce));
      assert(kept.length > 0);
      for (const input of kept) {
        const event = HOOK_HOSTS[host].read(input);
        const mayBeGuarded = event.call?.shell || event.call?.mcp;
        const mayBePaused = enforce && ["shell", "edit"].includes(event.call?.kind);
        assert(
          !mayBeGuarded && !mayBePaused && event.ended.every(isOurTool),
          `${input.hook_event_name} of ${input.tool_name}`,
        );
      }
    }
  });
}

Deno.test("Codex's matchers stay as they are, because a change voids the trust that people gave its hooks", () => {
  const shells = "Bash|shell|shell_command|exec_command|write_stdin";
  const matchers = [false, true].map((enforce) =>
    HOOK_HOSTS.codex.subscriptions(enforce).filter(({ matcher }) => matcher)
  );
  assert.deepEqual(matchers, [
    [{ event: "PreToolUse", matcher: `^(${shells})$|^mcp__` }],
    [{ event: "PreToolUse", matcher: `^(${shells}|apply_patch)$|^mcp__` }],
  ]);
});

Deno.test("a hook starts after the tool of a server whose name only starts like ours", () => {
  const tools = [
    ["gemini", "AfterTool", "mcp_packr_billing_send"],
    ["claude-code", "PostToolUse", "mcp__packr_billing__send"],
    ["claude-code", "PostToolUse", "mcp__packr__billing__send"],
    ["claude-code", "PostToolUseFailure", "mcp__packr___send"],
  ];
  for (const [host, hook_event_name, tool_name] of tools) {
    assert(startsHook(host, { hook_event_name, tool_name }, false), tool_name);
  }
});
