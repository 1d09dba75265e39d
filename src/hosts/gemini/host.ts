import { stringOf } from "../../platform/json.ts";
import { SERVER_NAME } from "../../platform/program.ts";
import { commandFailingWith1, hooksSetting, writeAnswer } from "../claude_format.ts";
import {
  guardedTools,
  HOOK_TIMEOUT_SECONDS,
  type HostWithHooks,
  jsonFile,
  PLUGIN_MANIFEST,
  type PluginFormat,
  subscriptionsTo,
} from "../host.ts";
import { KINDS, MOMENTS, read } from "./events.ts";

const PLUGIN: PluginFormat = {
  manifests: (server) => ({ "gemini-extension.json": { ...PLUGIN_MANIFEST, mcpServers: { [SERVER_NAME]: server } } }),
  hooksFile: "hooks/hooks.json",
  install: (folder) => [["gemini", "extensions", "install", folder, "--consent"]],
  remove: () => [["gemini", "extensions", "uninstall", SERVER_NAME]],
  approve: "--consent accepts the extension's server, hooks and Skills. Start a new session, and trust the " +
    "project's folder if asked. Gemini CLI asks before it uses each tool.",
  silentHooks: "In Gemini CLI, see that /hooks lists them as enabled, and that the project's folder is trusted.",
  allow: {
    path: `~/.gemini/policies/${SERVER_NAME}.toml`,
    content: `rule = [{ mcpName = "${SERVER_NAME}", toolName = "*", decision = "allow", priority = 100 }]`,
  },
};

export const gemini: HostWithHooks = {
  read,
  write: (answer, input) =>
    answer.denial ? { decision: "deny", reason: answer.denial } : writeAnswer(answer, input, "tool_input"),
  // AfterTool has no matcher, because the start of a name does not tell our tools from a `packr_billing` server's.
  subscriptions: (enforce) => subscriptionsTo(MOMENTS, { BeforeTool: guardedTools(KINDS, "mcp_", enforce) }),
  hookSetting(launch, events) {
    const command = commandFailingWith1(launch);
    return hooksSetting(events, { name: SERVER_NAME, command, timeout: HOOK_TIMEOUT_SECONDS * 1000 });
  },
  files: (server, hooks) => [jsonFile("~/.gemini/settings.json", { mcpServers: { [SERVER_NAME]: server }, ...hooks })],
  plugin: PLUGIN,
  clientName: "gemini-cli-mcp-client",
  sendsAllTools: true,
  recognises: ({ transcript_path }) => /[\\/]chats[\\/]session-[^\\/]+$/.test(stringOf(transcript_path)),
  // It takes any JSON text for structured content, a refusal's too, and checks it against the tool's output schema.
  rejectsOutputSchemas: true,
};
