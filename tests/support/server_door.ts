// Delivers a host's events as its plugin has them delivered: those that only observe go to a real server, as calls.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { connect } from "../../scripts/driver/client.ts";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { hookSetting } from "../../src/install/hosts/configuration.ts";
import { launch } from "./program.ts";

/** The call that the host would make for this event. Undefined if it would start a process, or do nothing. */
export function hookCallFor(host, event) {
  const { hooks } = hookSetting(host, { command: "packr", args: ["serve"] }, false, true);
  const entries = (hooks[event.hook_event_name] ?? []).filter(({ matcher = "" }) =>
    new RegExp(matcher).test(event.tool_name)
  );
  assert(entries.length <= 1, `${event.tool_name} would be reported twice`);
  const { type, tool, input } = entries[0]?.hooks[0] ?? {};
  if (type !== "mcp_tool") return undefined;
  const filled = Object.entries(input).map(([name, template]) => {
    const value = template.slice(2, -1).split(".").reduce((inside, key) => inside?.[key], event);
    if (host === "claude-code") return [name, typeof value === "string" ? value : JSON.stringify(value) ?? ""];
    assert.notEqual(value, undefined, `Codex would fail a hook that names ${name}`);
    return [name, value];
  });
  const _meta = host === "codex" ? { threadId: event.agent_id ?? event.session_id } : undefined;
  return { name: tool, arguments: Object.fromEntries(filled), _meta };
}

export function serverOf(host, where) {
  return connect(launch("serve", ...where), new Client({ name: HOOK_HOSTS[host].clientName, version: "1" }));
}

/** `otherwise` delivers the events that do not go to the server. */
export const throughServer = (server, otherwise) => async (host, event) => {
  const call = hookCallFor(host, host === "codex" ? { model: null, ...event } : event);
  if (!call) return await otherwise(host, event);
  const { content: [{ text }], isError } = await server.client.callTool(call);
  assert(!isError, text);
  return JSON.parse(text);
};
