import { stringOf } from "../../platform/json.ts";
import { IS_WINDOWS, SERVER_NAME } from "../../platform/program.ts";
import { commandFailingWith1, hooksSetting, permissionDenial, writeAnswer } from "../claude_format.ts";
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

/** More underscores after our prefix may be part of another server's name, such as `packr__billing`. */
const NOT_OURS = `^(?!mcp__${SERVER_NAME}__(?!_|.*__))`;

const PLUGIN: PluginFormat = {
  manifests: (server) => ({ "qwen-extension.json": { ...PLUGIN_MANIFEST, mcpServers: { [SERVER_NAME]: server } } }),
  hooksFile: "hooks/hooks.json",
  install: (folder) => [["qwen", "extensions", "install", folder, "--consent"]],
  remove: () => [["qwen", "extensions", "uninstall", SERVER_NAME]],
  approve: "--consent accepts the extension's server, hooks and Skills. Start a new session, and trust the " +
    "project's folder if asked. Qwen Code may ask before it uses each tool.",
  silentHooks: "In Qwen Code, see that /hooks lists them, that no settings file sets disableAllHooks, and that it " +
    "is not started with --safe-mode or --bare.",
  borrows: { from: "claude-code", manifest: "qwen-extension.json" },
  allow: { path: "~/.qwen/settings.json", content: `{"permissions": {"allow": ["mcp__${SERVER_NAME}"]}}` },
};

export const qwen: HostWithHooks = {
  read,
  write: (answer, input) => answer.denial ? permissionDenial(answer.denial) : writeAnswer(answer, input),
  subscriptions: (enforce) =>
    subscriptionsTo(MOMENTS, {
      PreToolUse: guardedTools(KINDS, "mcp__", enforce),
      PostToolUse: NOT_OURS,
      PostToolUseFailure: NOT_OURS,
    }),
  hookSetting(launch, events) {
    // On Windows it would otherwise choose among cmd, PowerShell and Git's bash, which quote differently.
    const shell = IS_WINDOWS ? "powershell" : undefined;
    const command = commandFailingWith1(launch);
    return hooksSetting(events, { name: SERVER_NAME, command, shell, timeout: HOOK_TIMEOUT_SECONDS });
  },
  files: (server, hooks) => [jsonFile("~/.qwen/settings.json", { mcpServers: { [SERVER_NAME]: server }, ...hooks })],
  plugin: PLUGIN,
  clientName: `qwen-cli-mcp-client-${SERVER_NAME}`,
  recognises: ({ timestamp, permission_mode, session_id, transcript_path }) =>
    timestamp !== undefined && permission_mode !== undefined &&
    (stringOf(transcript_path).replaceAll("\\", "/").endsWith(`/chats/${stringOf(session_id)}.jsonl`) ||
      Deno.env.has("QWEN_PROJECT_DIR")),
  // It ends a name that has a dot with a hash, which no Skill could spell.
  rejectsDots: true,
  // A before-hook's new arguments are ignored, and `_meta` names a session only when the host runs as a daemon.
  // The server's QWEN_CODE_SESSION_ID would not do: it is of the session that started the server, before any /clear.
  instance: () => Deno.env.get("QWEN_CODE_LAUNCHER_PID") ?? "",
};
