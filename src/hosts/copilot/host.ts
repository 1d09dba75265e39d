import { type JsonObject, stringOf } from "../../platform/json.ts";
import { DESCRIPTION, IS_WINDOWS, PROGRAM_NAME, SERVER_NAME } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { hooksSetting } from "../claude_format.ts";
import { cursor } from "../cursor/host.ts";
import {
  guardedTools,
  HOOK_TIMEOUT_SECONDS,
  type HostWithHooks,
  jsonFile,
  PLUGIN_ID,
  PLUGIN_MANIFEST,
  type PluginFormat,
  stdioServers,
  subscriptionsTo,
} from "../host.ts";
import { vscode } from "../vscode/host.ts";
import { KINDS, MOMENTS, printed, read, write } from "./events.ts";

const MANIFEST = ".plugin/plugin.json";
const HOOKS_FILE = "hooks/hooks.json";

const PLUGIN: PluginFormat = {
  manifests: (server) => ({
    [MANIFEST]: { ...PLUGIN_MANIFEST, mcpServers: { [SERVER_NAME]: server }, hooks: HOOKS_FILE },
    ".plugin/marketplace.json": {
      name: SERVER_NAME,
      owner: { name: PROGRAM_NAME },
      plugins: [{ name: SERVER_NAME, source: "./", description: DESCRIPTION }],
    },
  }),
  hooksFile: HOOKS_FILE,
  install: (
    folder,
  ) => [["copilot", "plugin", "marketplace", "add", folder], ["copilot", "plugin", "install", PLUGIN_ID]],
  remove:
    () => [["copilot", "plugin", "uninstall", PLUGIN_ID], ["copilot", "plugin", "marketplace", "remove", SERVER_NAME]],
  approve: "Start a new session, and trust the project's folder if asked. Copilot CLI asks before it uses each tool.",
  silentHooks: "In Copilot CLI, see that `copilot plugin list` has it, and that no settings file sets disableAllHooks.",
  // It drops a whole file of hooks if one of them is a call of the server, as some of Claude Code's are.
  borrows: { from: "claude-code", manifest: MANIFEST },
  allow: { path: "the command that starts Copilot CLI", content: `--allow-tool=${SERVER_NAME}` },
};

/** The host denies a call whose hook fails, and a shell fails for a program that it cannot start. */
const NEVER_FAIL = IS_WINDOWS ? "; exit 0" : " || exit 0";

/** The host anchors a matcher at both ends. */
const MCP_TOOLS = ".+-.*";

/** VS Code loads this host's plugins too, and either editor may have been started from its shell. */
function isOfEditor(event: JsonObject): boolean {
  return [vscode, cursor].some((editor) => editor.recognises?.(event));
}

/** Whatever the host starts inherits its variable, so the event must look like its own too. */
function recognises(event: JsonObject): boolean {
  const { timestamp, tool_use_id, transcript_path = "events.jsonl" } = event;
  return Deno.env.has("COPILOT_CLI") && timestamp !== undefined && tool_use_id === undefined &&
    /(^|[\\/])events\.jsonl$/.test(stringOf(transcript_path)) && !isOfEditor(event);
}

export const copilot: HostWithHooks = {
  read,
  write,
  printed,
  // The after-events have no matcher, because the start of a name does not tell our tools from a `packr-eu` server's.
  subscriptions: (enforce) => subscriptionsTo(MOMENTS, { PreToolUse: guardedTools(KINDS, MCP_TOOLS, enforce) }),
  hookSetting(launch, events) {
    const command = commandLine(launch) + NEVER_FAIL;
    return { version: 1, ...hooksSetting(events, { command, timeout: HOOK_TIMEOUT_SECONDS }) };
  },
  files(server, hooks) {
    const serverFile = jsonFile("~/.copilot/mcp-config.json", { mcpServers: stdioServers(server) });
    return hooks ? [serverFile, jsonFile(`~/.copilot/hooks/${SERVER_NAME}.json`, hooks)] : [serverFile];
  },
  plugin: PLUGIN,
  clientName: "copilot-cli",
  recognises,
  disowns: isOfEditor,
  deniesOnFailure: true,
  sendsAllTools: true,
};
