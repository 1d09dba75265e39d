import { lastHostActivity } from "../../config/state_directory.ts";
import type { Setup } from "../../config/setup.ts";
import { isoTime } from "../../platform/clock.ts";
import { HOOK_HOST_NAMES, HOOK_HOSTS, type HookHost } from "../../hosts/hosts.ts";

/** A hook fires before every call of our tools, but a person may take a while to approve the call. */
const SILENCE_MS = 60 * 60 * 1000;

export interface HookHealth {
  host: HookHost;
  summary: string;
  /** What to do, when the host uses the server and its hooks are silent. */
  advice?: string;
}

function timeText(time: Date): string {
  return isoTime(Math.floor(time.getTime() / 1000));
}

function healthOf(host: HookHost, { root, installation }: Setup): HookHealth | undefined {
  const hook = lastHostActivity(root, host, "hook");
  const call = lastHostActivity(root, host, "tool-call");
  const summary = hook ? `last fired at ${timeText(hook)}` : "never fired";
  if (!call && !hook) {
    return installation?.plugins[host] && { host, summary: `${summary}, and this host has called no tool yet` };
  }
  if (!call || (hook && call.getTime() - hook.getTime() < SILENCE_MS)) return { host, summary };
  return {
    host,
    summary: `${summary}, but this host called a tool at ${timeText(call)}`,
    advice: `${HOOK_HOSTS[host].plugin.silentHooks} If none is listed, install the plugin of ` +
      `"init DIR --host ${host}", or paste the hooks of "host-config ${host}".`,
  };
}

/** For each host that has a plugin here, or that has been heard from. */
export function hookHealth(setup: Setup): HookHealth[] {
  return HOOK_HOST_NAMES.map((host) => healthOf(host, setup)).filter((health) => health !== undefined);
}
