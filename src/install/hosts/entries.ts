import type { JsonObject } from "../../platform/json.ts";
import { IS_WINDOWS, type Launch, SERVER_NAME } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { prettyJson } from "../../platform/text.ts";

export interface HostFile {
  /** Where the content goes, in words that a person can follow. */
  path: string;
  content: string;
}

export interface Subscription {
  /** By the host's name for it. */
  event: string;
  /** The host starts the hook only for tools whose names match this regular expression. */
  matcher?: string;
}

/** How a host is to run our hook. */
interface HookEntry {
  launch: Launch;
  events: Subscription[];
}

interface HostEntry {
  /** The host drops or refuses a tool whose name has a dot. */
  rejectsDots?: true;
  files(server: Launch, hook: HookEntry | undefined): HostFile[];
}

export const HOOK_TIMEOUT_SECONDS = 10;

/** The setting that runs one handler for each of these events. */
function hooksSetting(events: Subscription[], handler: JsonObject): JsonObject {
  const hooks = [{ type: "command", ...handler }];
  return { hooks: Object.fromEntries(events.map(({ event, matcher }) => [event, [{ matcher, hooks }]])) };
}

/** Each host's hook setting, which is the same in a settings file and in a plugin. */
export const HOOK_SETTINGS = {
  "claude-code"({ launch, events }: HookEntry): JsonObject {
    // On Windows its shell may be either bash or PowerShell, and an argument list needs neither.
    const command = IS_WINDOWS ? launch : { command: commandLine(launch) };
    return hooksSetting(events, { ...command, timeout: HOOK_TIMEOUT_SECONDS });
  },
  "codex"({ launch, events }: HookEntry): JsonObject {
    return hooksSetting(events, { command: commandLine(launch), timeout: HOOK_TIMEOUT_SECONDS });
  },
  "gemini"({ launch, events }: HookEntry): JsonObject {
    const timeoutMs = HOOK_TIMEOUT_SECONDS * 1000;
    return hooksSetting(events, { name: SERVER_NAME, command: commandLine(launch), timeout: timeoutMs });
  },
};

function jsonFile(path: string, content: JsonObject): HostFile {
  return { path, content: prettyJson(content) };
}

function stdioServers(server: Launch): JsonObject {
  return { [SERVER_NAME]: { type: "stdio", ...server } };
}

export const HOSTS = {
  "claude-code": {
    files(server, hook) {
      const serverFile = jsonFile(".mcp.json in the project", { mcpServers: stdioServers(server) });
      if (!hook) return [serverFile];
      return [serverFile, jsonFile(".claude/settings.local.json in the project", HOOK_SETTINGS["claude-code"](hook))];
    },
  },
  "claude-desktop": {
    rejectsDots: true,
    files(server) {
      const path = "claude_desktop_config.json, as opened by Settings > Developer > Edit Config";
      return [jsonFile(path, { mcpServers: { [SERVER_NAME]: server } })];
    },
  },
  "codex": {
    files({ command, args }, hook) {
      // JSON's strings and arrays are TOML's too.
      const lines = [
        `[mcp_servers.${SERVER_NAME}]`,
        `command = ${JSON.stringify(command)}`,
        `args = ${JSON.stringify(args)}`,
      ];
      const serverFile = { path: "~/.codex/config.toml", content: lines.join("\n") + "\n" };
      if (!hook) return [serverFile];
      return [serverFile, jsonFile("~/.codex/hooks.json", HOOK_SETTINGS.codex(hook))];
    },
  },
  "cursor": {
    rejectsDots: true,
    files: (server) => [jsonFile("~/.cursor/mcp.json", { mcpServers: stdioServers(server) })],
  },
  "gemini": {
    files(server, hook) {
      const path = "~/.gemini/settings.json";
      const mcpServers = { [SERVER_NAME]: server };
      if (!hook) return [jsonFile(path, { mcpServers })];
      return [jsonFile(path, { mcpServers, ...HOOK_SETTINGS.gemini(hook) })];
    },
  },
  "vscode": {
    rejectsDots: true,
    files: (server) => [jsonFile(".vscode/mcp.json in the project", { servers: stdioServers(server) })],
  },
} satisfies Record<string, HostEntry>;

export type HostName = keyof typeof HOSTS;

export function entryOf(host: HostName): HostEntry {
  return HOSTS[host];
}
