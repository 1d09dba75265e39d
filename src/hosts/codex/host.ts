import { storableText, stringOf } from "../../platform/json.ts";
import { SERVER_NAME } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { hooksSetting, objectIn, permissionDenial, writeAnswer } from "../claude_format.ts";
import { lacksKeys } from "../hook_tool.ts";
import {
  guardedTools,
  HOOK_TIMEOUT_SECONDS,
  type HostWithHooks,
  jsonFile,
  PLUGIN_ID,
  PLUGIN_MANIFEST,
  type PluginFormat,
  type Subscription,
  subscriptionsTo,
} from "../host.ts";
import { KINDS, MOMENTS, read } from "./events.ts";

const PLUGIN: PluginFormat = {
  manifests: (server) => ({
    ".codex-plugin/plugin.json": PLUGIN_MANIFEST,
    ".agents/plugins/marketplace.json": {
      name: SERVER_NAME,
      plugins: [{ name: SERVER_NAME, source: { source: "local", path: "./" } }],
    },
    ".mcp.json": { mcpServers: { [SERVER_NAME]: server } },
  }),
  hooksFile: "hooks/hooks.json",
  install: (folder) => [["codex", "plugin", "marketplace", "add", folder], ["codex", "plugin", "add", PLUGIN_ID]],
  remove: () => [["codex", "plugin", "remove", PLUGIN_ID], ["codex", "plugin", "marketplace", "remove", SERVER_NAME]],
  approve: "Start Codex, open /hooks and trust this plugin's hooks. Until then Codex skips them, and does not say so.",
  silentHooks: "Codex silently skips hooks that are not trusted: open /hooks in Codex, and trust them.",
  allow: {
    path: "~/.codex/config.toml",
    content: `[plugins."${PLUGIN_ID}".mcp_servers.${SERVER_NAME}]\ndefault_tools_approval_mode = "approve"`,
  },
};

const MORE: Record<string, Partial<Subscription>> = {
  // A hook fails if it names a field that the event lacks, as the main agent's lacks `agent_id`. The call's thread has that.
  PostToolUse: { fields: ["model", "tool_name", "tool_use_id", "tool_input", "tool_response"] },
  // The host complains at every start of any longer time.
  SessionEnd: { timeout: 3 },
};

// A change to a hook's command or matcher voids the person's trust in that hook, which Codex then skips silently.
export const codex: HostWithHooks = {
  read,
  write: (answer, input) => answer.denial ? permissionDenial(answer.denial) : writeAnswer(answer, input),
  // Every PostToolUse is of use, even after our own tools, because it finds the endings of earlier calls.
  subscriptions: (enforce) =>
    subscriptionsTo(MOMENTS, { PreToolUse: guardedTools(KINDS, "mcp__", enforce) }).map((one) => ({
      ...one,
      ...MORE[one.event],
    })),
  hookSetting: (launch, events, isPlugin) =>
    hooksSetting(
      events,
      { command: commandLine(launch), timeout: HOOK_TIMEOUT_SECONDS },
      isPlugin ? SERVER_NAME : undefined,
    ),
  eventOfHookCall(fields, meta) {
    const { threadId } = objectIn(meta);
    if (fields.hook_event_name !== "PostToolUse" || !lacksKeys(meta, ["callId", "x-codex-turn-metadata"])) {
      return undefined;
    }
    return { ...fields, agent_id: threadId === fields.session_id ? undefined : threadId };
  },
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
  recognises: ({ transcript_path }) => /[\\/]rollout-[^\\/]+\.jsonl$/.test(stringOf(transcript_path)),
  clientName: "codex-mcp-client",
  sessionIn({ sessionId, threadId }) {
    if (typeof sessionId !== "string" || typeof threadId !== "string") return undefined;
    // A thread that is not the session itself is a subagent.
    const subagent = threadId === sessionId ? undefined : storableText(threadId);
    return { host: "codex", session: storableText(sessionId), subagent };
  },
};
