// The one list of hosts. All else that is particular to a host is in its folder.
import { isObject } from "../platform/json.ts";
import type { HostAbilities } from "../tools/host_abilities.ts";
import { claudeCode } from "./claude_code/host.ts";
import { claudeDesktop } from "./claude_desktop/host.ts";
import { codex } from "./codex/host.ts";
import { cursor } from "./cursor/host.ts";
import { gemini } from "./gemini/host.ts";
import type { McpHost } from "./host.ts";
import { vscode } from "./vscode/host.ts";

export type { Host } from "./host.ts";

/** These also take a plugin. */
export const HOOK_HOSTS = { "claude-code": claudeCode, codex, gemini };

export const HOSTS = { ...HOOK_HOSTS, "claude-desktop": claudeDesktop, cursor, vscode };

export type HookHost = keyof typeof HOOK_HOSTS;
export type HostName = keyof typeof HOSTS;

export const HOOK_HOST_NAMES = Object.keys(HOOK_HOSTS) as HookHost[];
export const HOST_NAMES = Object.keys(HOSTS).sort() as HostName[];

export function hasHooks(name: string | undefined): name is HookHost {
  return name !== undefined && Object.hasOwn(HOOK_HOSTS, name);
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
