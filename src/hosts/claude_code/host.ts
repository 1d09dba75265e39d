import { parseJson, stringOf } from "../../platform/json.ts";
import { DESCRIPTION, IS_WINDOWS, PROGRAM_NAME, SERVER_NAME } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { hooksSetting } from "../claude_format.ts";
import { lacksKeys, withPathsNested } from "../hook_tool.ts";
import {
  guardedTools,
  HOOK_TIMEOUT_SECONDS,
  type HostWithHooks,
  jsonFile,
  PLUGIN_ID,
  PLUGIN_MANIFEST,
  type PluginFormat,
  stdioServers,
  type Subscription,
  subscriptionsTo,
} from "../host.ts";
import { KINDS, MOMENTS, read, write } from "./events.ts";
import { isOfAnotherHost } from "./other_senders.ts";

/** More underscores after our prefix may be part of another server's name, such as `packr__billing`. */
const NOT_OURS = `^(?!mcp__(plugin_${SERVER_NAME}_)?${SERVER_NAME}__(?!_|.*__))`;

/**
 * No tool of its own starts in lower case or holds a hyphen, so this also lets through the tools of a host that loads
 * these hooks. Each matcher takes in the whole name, because such a host may anchor it.
 */
const MCP_AND_OTHERS_TOOLS = "[a-z].*|.*-.*";

/** Copilot CLI loads pasted hooks, and denies a call whose hook cannot be started. Claude Code warns, and goes on. */
const UNLESS_FAILURE_DENIES = ' || test -n "$COPILOT_CLI"';

const OF_AGENT = ["agent_id", "agent_type", "model"];
const OF_CALL = [...OF_AGENT, "tool_name", "tool_use_id", "tool_input"];
const EDITS = KINDS.edit.join("|");

/** The result of an edit holds the whole file, and that of a read may hold a picture. We need neither. */
const AFTER_TOOLS: Subscription[] = [
  { event: "PostToolUse", matcher: `^(${EDITS})$`, fields: OF_CALL },
  { event: "PostToolUse", matcher: "^Read$", fields: [...OF_CALL, "tool_response.file.content"] },
  {
    event: "PostToolUse",
    matcher: `${NOT_OURS}(?!(Read|${EDITS})$).*`,
    fields: [...OF_CALL, "mcp_server", "tool_response"],
  },
  {
    event: "PostToolUseFailure",
    matcher: `${NOT_OURS}.*`,
    fields: [...OF_CALL, "mcp_server", "error", "is_interrupt"],
  },
  { event: "PostToolBatch", fields: [...OF_AGENT, "tool_calls"] },
];

/** The host sends every field as text: JSON for what is not text, and nothing for what the event lacks. */
function valueOf(name: string, text: unknown): unknown {
  const mayBeJson = typeof text === "string" && /^(tool_(input|response|calls)|mcp_server|is_interrupt)$/.test(name);
  const value = mayBeJson ? parseJson(text) : undefined;
  // A result may be a text that only looks like JSON.
  return value === undefined || (name === "tool_response" && JSON.stringify(value) !== text) ? text : value;
}

const PLUGIN: PluginFormat = {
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
  install: (folder) => [["claude", "plugin", "install", SERVER_NAME, "--marketplace", folder]],
  remove:
    () => [["claude", "plugin", "uninstall", PLUGIN_ID], ["claude", "plugin", "marketplace", "remove", SERVER_NAME]],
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
    const before = subscriptionsTo(MOMENTS, { PreToolUse: guardedTools(KINDS, MCP_AND_OTHERS_TOOLS, enforce) });
    return [...before.filter(({ event }) => MOMENTS[event] !== "after_tool"), ...AFTER_TOOLS];
  },
  hookSetting(launch, events, isPlugin) {
    // On Windows its shell may be either bash or PowerShell, and an argument list needs neither.
    const command = IS_WINDOWS ? launch : { command: commandLine(launch) + (isPlugin ? "" : UNLESS_FAILURE_DENIES) };
    const server = isPlugin ? `plugin:${SERVER_NAME}:${SERVER_NAME}` : undefined;
    return hooksSetting(events, { ...command, timeout: HOOK_TIMEOUT_SECONDS }, server);
  },
  eventOfHookCall(fields, meta) {
    const isHook = MOMENTS[stringOf(fields.hook_event_name)] === "after_tool" &&
      lacksKeys(meta, ["claudecode/toolUseId"]);
    const given = Object.entries(fields).filter(([, text]) => text !== "");
    return isHook
      ? withPathsNested(Object.fromEntries(given.map(([name, text]) => [name, valueOf(name, text)])))
      : undefined;
  },
  files(server, hooks) {
    const serverFile = jsonFile(".mcp.json in the project", { mcpServers: stdioServers(server) });
    return hooks ? [serverFile, jsonFile(".claude/settings.local.json in the project", hooks)] : [serverFile];
  },
  disowns: isOfAnotherHost,
  plugin: PLUGIN,
  clientName: "claude-code",
};
