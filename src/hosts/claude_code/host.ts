import { DESCRIPTION, IS_WINDOWS, PROGRAM_NAME, SERVER_NAME } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { hooksSetting } from "../claude_format.ts";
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
import { KINDS, MOMENTS, read, write } from "./events.ts";

/** More underscores after our prefix may be part of another server's name, such as `packr__billing`. */
const NOT_OURS = `^(?!mcp__(plugin_${SERVER_NAME}_)?${SERVER_NAME}__(?!_|.*__))`;

const PLUGIN: PluginFormat = {
  program: "claude",
  manifests: (server) => ({
    ".claude-plugin/plugin.json": { ...PLUGIN_MANIFEST, author: { name: PROGRAM_NAME } },
    ".claude-plugin/marketplace.json": {
      name: SERVER_NAME,
      description: DESCRIPTION,
      owner: { name: PROGRAM_NAME },
      plugins: [{ name: SERVER_NAME, source: "./", description: DESCRIPTION }],
    },
    ".mcp.json": { mcpServers: { [SERVER_NAME]: server } },
  }),
  hooksFile: "hooks/hooks.json",
  install: (folder) => [["plugin", "install", SERVER_NAME, "--marketplace", folder]],
  remove: [["plugin", "uninstall", PLUGIN_ID], ["plugin", "marketplace", "remove", SERVER_NAME]],
  approve: "Start a new session, and trust the project's folder if asked. Claude Code asks before it uses each tool.",
  silentHooks: "In Claude Code, see that /hooks lists them, and that no settings file sets disableAllHooks.",
  allow: {
    path: "~/.claude/settings.json",
    content: `{"permissions": {"allow": ["mcp__plugin_${SERVER_NAME}_${SERVER_NAME}"]}}`,
  },
};

export const claudeCode: HostWithHooks = {
  read,
  write,
  // The host ignores a matcher on PostToolBatch, which alone shows a refused call or an edit that did not apply.
  subscriptions(enforce) {
    const guarded = guardedTools(KINDS, "mcp__", enforce);
    return subscriptionsTo(MOMENTS, { PreToolUse: guarded, PostToolUse: NOT_OURS, PostToolUseFailure: NOT_OURS });
  },
  hookSetting(launch, events) {
    // On Windows its shell may be either bash or PowerShell, and an argument list needs neither.
    const command = IS_WINDOWS ? launch : { command: commandLine(launch) };
    return hooksSetting(events, { ...command, timeout: HOOK_TIMEOUT_SECONDS });
  },
  files(server, hooks) {
    const serverFile = jsonFile(".mcp.json in the project", { mcpServers: stdioServers(server) });
    return hooks ? [serverFile, jsonFile(".claude/settings.local.json in the project", hooks)] : [serverFile];
  },
  plugin: PLUGIN,
  clientName: "claude-code",
};
