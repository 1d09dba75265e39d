import { storableText } from "../../platform/json.ts";
import { SERVER_NAME } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { hooksSetting, permissionDenial, writeAnswer } from "../claude_format.ts";
import {
  guardedTools,
  HOOK_TIMEOUT_SECONDS,
  type HostWithHooks,
  jsonFile,
  PLUGIN_ID,
  PLUGIN_MANIFEST,
  type PluginFormat,
  subscriptionsTo,
} from "../host.ts";
import { KINDS, MOMENTS, read } from "./events.ts";

const PLUGIN: PluginFormat = {
  program: "codex",
  manifests: (server) => ({
    ".codex-plugin/plugin.json": PLUGIN_MANIFEST,
    ".agents/plugins/marketplace.json": {
      name: SERVER_NAME,
      plugins: [{ name: SERVER_NAME, source: { source: "local", path: "./" } }],
    },
    ".mcp.json": { mcpServers: { [SERVER_NAME]: server } },
  }),
  hooksFile: "hooks/hooks.json",
  install: (folder) => [["plugin", "marketplace", "add", folder], ["plugin", "add", PLUGIN_ID]],
  remove: [["plugin", "remove", PLUGIN_ID], ["plugin", "marketplace", "remove", SERVER_NAME]],
  approve: "Start Codex, open /hooks and trust this plugin's hooks. Until then Codex skips them, and does not say so.",
  silentHooks: "Codex silently skips hooks that are not trusted: open /hooks in Codex, and trust them.",
  allow: {
    path: "~/.codex/config.toml",
    content: `[plugins."${PLUGIN_ID}".mcp_servers.${SERVER_NAME}]\ndefault_tools_approval_mode = "approve"`,
  },
};

// A change to a hook's command or matcher voids the person's trust in that hook, which Codex then skips silently.
export const codex: HostWithHooks = {
  read,
  write: (answer, input) => answer.denial ? permissionDenial(answer.denial) : writeAnswer(answer, input),
  // Every PostToolUse is of use, even after our own tools, because it finds the endings of earlier calls.
  subscriptions: (enforce) => subscriptionsTo(MOMENTS, { PreToolUse: guardedTools(KINDS, "mcp__", enforce) }),
  hookSetting: (launch, events) =>
    hooksSetting(events, { command: commandLine(launch), timeout: HOOK_TIMEOUT_SECONDS }),
  files({ command, args }, hooks) {
    // JSON's strings and arrays are TOML's too.
    const lines = [
      `[mcp_servers.${SERVER_NAME}]`,
      `command = ${JSON.stringify(command)}`,
      `args = ${JSON.stringify(args)}`,
    ];
    const serverFile = { path: "~/.codex/config.toml", content: lines.join("\n") + "\n" };
    return hooks ? [serverFile, jsonFile("~/.codex/hooks.json", hooks)] : [serverFile];
  },
  plugin: PLUGIN,
  clientName: "codex-mcp-client",
  sessionIn({ sessionId, threadId }) {
    if (typeof sessionId !== "string" || typeof threadId !== "string") return undefined;
    // A thread that is not the session itself is a subagent.
    const subagent = threadId === sessionId ? undefined : storableText(threadId);
    return { host: "codex", session: storableText(sessionId), subagent };
  },
};
