import type { JsonObject } from "../../platform/json.ts";
import { DESCRIPTION, type Launch, PROGRAM_NAME, SERVER_NAME, VERSION } from "../../platform/program.ts";

/** What one host wants of a plugin, and what it asks of the person who installs one. */
export interface PluginFormat {
  /** The host's own command. */
  program: string;
  /** The JSON files that describe the plugin and its server, by relative path. */
  manifests(server: Launch): Record<string, JsonObject>;
  /** The arguments of each of the host's commands, in order. */
  install(folder: string): string[][];
  remove: string[][];
  /** What the host still asks once the plugin is installed. */
  approve: string;
  /** What to check when the host uses the server and runs no hook. */
  silentHooks: string;
  /** The optional setting that lets our tools run without a prompt. */
  allow: { path: string; content: string };
}

const MANIFEST = { name: SERVER_NAME, version: VERSION, description: DESCRIPTION };
/** Each plugin's folder is also a marketplace of the same name, which lists only that plugin. */
const PLUGIN_ID = `${SERVER_NAME}@${SERVER_NAME}`;

export const PLUGIN_FORMATS = {
  "claude-code": {
    program: "claude",
    manifests: (server) => ({
      ".claude-plugin/plugin.json": { ...MANIFEST, author: { name: PROGRAM_NAME } },
      ".claude-plugin/marketplace.json": {
        name: SERVER_NAME,
        description: DESCRIPTION,
        owner: { name: PROGRAM_NAME },
        plugins: [{ name: SERVER_NAME, source: "./", description: DESCRIPTION }],
      },
      ".mcp.json": { mcpServers: { [SERVER_NAME]: server } },
    }),
    install: (folder) => [["plugin", "install", SERVER_NAME, "--marketplace", folder]],
    remove: [["plugin", "uninstall", PLUGIN_ID], ["plugin", "marketplace", "remove", SERVER_NAME]],
    approve: "Start a new session, and trust the project's folder if asked. Claude Code asks before it uses each tool.",
    silentHooks: "In Claude Code, see that /hooks lists them, and that no settings file sets disableAllHooks.",
    allow: {
      path: "~/.claude/settings.json",
      content: `{"permissions": {"allow": ["mcp__plugin_${SERVER_NAME}_${SERVER_NAME}"]}}`,
    },
  },
  "codex": {
    program: "codex",
    manifests: (server) => ({
      ".codex-plugin/plugin.json": MANIFEST,
      ".agents/plugins/marketplace.json": {
        name: SERVER_NAME,
        plugins: [{ name: SERVER_NAME, source: { source: "local", path: "./" } }],
      },
      ".mcp.json": { mcpServers: { [SERVER_NAME]: server } },
    }),
    install: (folder) => [["plugin", "marketplace", "add", folder], ["plugin", "add", PLUGIN_ID]],
    remove: [["plugin", "remove", PLUGIN_ID], ["plugin", "marketplace", "remove", SERVER_NAME]],
    approve:
      "Start Codex, open /hooks and trust this plugin's hooks. Until then Codex skips them, and does not say so.",
    silentHooks: "Codex silently skips hooks that are not trusted: open /hooks in Codex, and trust them.",
    allow: {
      path: "~/.codex/config.toml",
      content: `[plugins."${PLUGIN_ID}".mcp_servers.${SERVER_NAME}]\ndefault_tools_approval_mode = "approve"`,
    },
  },
  "gemini": {
    program: "gemini",
    manifests: (server) => ({ "gemini-extension.json": { ...MANIFEST, mcpServers: { [SERVER_NAME]: server } } }),
    install: (folder) => [["extensions", "install", folder, "--consent"]],
    remove: [["extensions", "uninstall", SERVER_NAME]],
    approve: "--consent accepts the extension's server, hooks and Skills. Start a new session, and trust the " +
      "project's folder if asked. Gemini CLI asks before it uses each tool.",
    silentHooks: "In Gemini CLI, see that /hooks lists them as enabled, and that the project's folder is trusted.",
    allow: {
      path: `~/.gemini/policies/${SERVER_NAME}.toml`,
      content: `rule = [{ mcpName = "${SERVER_NAME}", toolName = "*", decision = "allow", priority = 100 }]`,
    },
  },
} satisfies Record<string, PluginFormat>;

export type PluginHost = keyof typeof PLUGIN_FORMATS;

export const PLUGIN_HOSTS = Object.keys(PLUGIN_FORMATS) as PluginHost[];

export function takesPlugin(host: string | undefined): host is PluginHost {
  return PLUGIN_HOSTS.some((name) => name === host);
}
