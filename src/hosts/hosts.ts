// The one list of hosts. All else that is particular to a host is in its folder.
import { isObject } from "../platform/json.ts";
import type { HostAbilities } from "../tools/host_abilities.ts";
import { claudeCode } from "./claude_code/host.ts";
import { claudeDesktop } from "./claude_desktop/host.ts";
import { codex } from "./codex/host.ts";
import { copilot } from "./copilot/host.ts";
import { cursor } from "./cursor/host.ts";
import { gemini } from "./gemini/host.ts";
import type { McpHost } from "./host.ts";
import { opencode } from "./opencode/host.ts";
import { qwen } from "./qwen/host.ts";
import { vscode } from "./vscode/host.ts";

export type { Host } from "./host.ts";

/** These also take a plugin. */
export const HOOK_HOSTS = { "claude-code": claudeCode, codex, gemini, copilot, opencode, qwen };

export const HOSTS = { ...HOOK_HOSTS, "claude-desktop": claudeDesktop, cursor, vscode };

export type HookHost = keyof typeof HOOK_HOSTS;
export type HostName = keyof typeof HOSTS;

export const HOOK_HOST_NAMES = Object.keys(HOOK_HOSTS) as HookHost[];
export const HOST_NAMES = Object.keys(HOSTS).sort() as HostName[];

export function hasHooks(name: string | undefined): name is HookHost {
  return name !== undefined && Object.hasOwn(HOOK_HOSTS, name);
}

/** Stands for any host that is not in the list. */
export const UNKNOWN_HOST = "unknown";

export type Sender = HostName | typeof UNKNOWN_HOST;

/** The host that sent an event to a hook which was written for `host`. */
export function senderOf(event: unknown, host: HookHost): Sender {
  if (!isObject(event) || !HOOK_HOSTS[host].disowns?.(event)) return host;
  return HOST_NAMES.find((name) => name !== host && HOSTS[name].recognises?.(event)) ?? UNKNOWN_HOST;
}

/** Whether it runs hooks or plugins that were written for another host, and so may send us one event twice. */
export function borrowsHooks(host: HookHost): boolean {
  return HOOK_HOSTS[host].plugin.borrows !== undefined;
}

/** By the `clientInfo.name` of a handshake. */
export function hostOfClient(clientName: string | undefined): HostName | undefined {
  return clientName === undefined ? undefined : HOST_NAMES.find((name) => HOSTS[name].clientName === clientName);
}

/** The session that the `_meta` of a tool's call names, in the way of any host. */
export function hostSessionIn(meta: unknown): HostAbilities["session"] {
  if (!isObject(meta)) return undefined;
  return Object.values<McpHost>(HOSTS).map((host) => host.sessionIn?.(meta)).find(Boolean);
}
