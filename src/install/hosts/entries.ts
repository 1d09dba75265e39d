import { type HookHost, TRANSLATORS } from "../../hooks/hosts.ts";
import type { JsonObject } from "../../platform/json.ts";
import { IS_WINDOWS, type Launch, SERVER_NAME } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { prettyJson } from "../../platform/text.ts";

export interface HostFile {
  /** Where the content goes, in words that a person can follow. */
  path: string;
  content: string;
}

interface HostEntry {
  /** The host drops or refuses a tool whose name has a dot. */
  rejectsDots?: true;
  files(server: Launch, hook: Launch | undefined): HostFile[];
}

const HOOK_TIMEOUT_SECONDS = 10;

function hooksOf(host: HookHost, handler: JsonObject): JsonObject {
  const events = Object.keys(TRANSLATORS[host].moments);
  return { hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: "command", ...handler }] }]])) };
}

function json(path: string, content: JsonObject): HostFile {
  return { path, content: prettyJson(content) };
}

export const HOSTS = {
  "claude-code": {
    files(server, hook) {
      const entry = json(".mcp.json in the project", { mcpServers: { [SERVER_NAME]: { type: "stdio", ...server } } });
      if (!hook) return [entry];
      // On Windows its shell may be either bash or PowerShell, and an argument list needs neither.
      const handler = IS_WINDOWS ? hook : { command: commandLine(hook) };
      return [
        entry,
        json(
          ".claude/settings.local.json in the project",
          hooksOf("claude-code", { ...handler, timeout: HOOK_TIMEOUT_SECONDS }),
        ),
      ];
    },
  },
  "claude-desktop": {
    rejectsDots: true,
    files: (server) => [
      json("claude_desktop_config.json, as opened by Settings > Developer > Edit Config", {
        mcpServers: { [SERVER_NAME]: server },
      }),
    ],
  },
  "codex": {
    files({ command, args }, hook) {
      // JSON's strings and arrays are TOML's too.
      const content = `[mcp_servers.${SERVER_NAME}]\ncommand = ${JSON.stringify(command)}\nargs = ${
        JSON.stringify(args)
      }\n`;
      const entry = { path: "~/.codex/config.toml", content };
      if (!hook) return [entry];
      return [
        entry,
        json("~/.codex/hooks.json", hooksOf("codex", { command: commandLine(hook), timeout: HOOK_TIMEOUT_SECONDS })),
      ];
    },
  },
  "cursor": {
    rejectsDots: true,
    files: (server) => [json("~/.cursor/mcp.json", { mcpServers: { [SERVER_NAME]: { type: "stdio", ...server } } })],
  },
  "gemini": {
    files: (server, hook) => [
      json("~/.gemini/settings.json", {
        mcpServers: { [SERVER_NAME]: server },
        ...hook &&
          hooksOf("gemini", { name: SERVER_NAME, command: commandLine(hook), timeout: HOOK_TIMEOUT_SECONDS * 1000 }),
      }),
    ],
  },
  "vscode": {
    rejectsDots: true,
    files: (
      server,
    ) => [json(".vscode/mcp.json in the project", { servers: { [SERVER_NAME]: { type: "stdio", ...server } } })],
  },
} satisfies Record<string, HostEntry>;

export type HostName = keyof typeof HOSTS;

export function entryOf(host: HostName): HostEntry {
  return HOSTS[host];
}
