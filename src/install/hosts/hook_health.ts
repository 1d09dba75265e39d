import { lastHostActivity } from "../../config/state_directory.ts";
import type { Setup } from "../../config/setup.ts";
import { isoTime } from "../../platform/clock.ts";
import {
  hasHooks,
  HOOK_HOST_NAMES,
  HOOK_HOSTS,
  type HookHost,
  HOST_NAMES,
  type Sender,
  UNKNOWN_HOST,
} from "../../hosts/hosts.ts";

/** A hook fires before every call of our tools, but a person may take a while to approve the call. */
const SILENCE_BEFORE_CALL_MS = 60 * 60 * 1000;

/** A session's first hook may fire just before its server has started. */
const SILENCE_BEFORE_START_MS = 60 * 1000;

export interface HookHealth {
  host: Sender;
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
  const start = lastHostActivity(root, host, "server-start");
  const summary = hook ? `last fired at ${timeText(hook)}` : "never fired";
  if (!call && !start && !hook) {
    return installation?.plugins[host] && { host, summary: `${summary}, and this host has not started the server yet` };
  }
  const isUnheard = (time: Date, ms: number): boolean => !hook || time.getTime() - hook.getTime() >= ms;
  const deed = call && isUnheard(call, SILENCE_BEFORE_CALL_MS)
    ? `called a tool at ${timeText(call)}`
    : start && isUnheard(start, SILENCE_BEFORE_START_MS) && `started the server at ${timeText(start)}`;
  if (!deed) return { host, summary };
  return {
    host,
    summary: `${summary}, but this host ${deed}`,
    advice:
      `If no prompt was sent in that session, send one and look again. ${
        HOOK_HOSTS[host].plugin.silentHooks
      } If none is listed, install the plugin of ` +
      `"init DIR --host ${host}", or paste the hooks of "host-config ${host}".`,
  };
}

function healthOfUnread(host: Sender, { root }: Setup): HookHealth | undefined {
  const met = lastHostActivity(root, host, "hook");
  const who = host === UNKNOWN_HOST ? "a host that this release does not know" : host;
  return met && {
    host,
    summary: `${who} ran another host's hooks at ${timeText(met)}, and they did nothing`,
    advice: "Its events do not show how a command ends, so there no check is asked for, no once rule holds and " +
      `nothing is recorded. For work that needs them, use one of: ${HOOK_HOST_NAMES.join(", ")}.`,
  };
}

/** For each host that has a plugin here, or that has been heard from. */
export function hookHealth(setup: Setup): HookHealth[] {
  const senders: Sender[] = [...HOOK_HOST_NAMES, ...HOST_NAMES.filter((host) => !hasHooks(host)), UNKNOWN_HOST];
  return senders.flatMap((host) => (hasHooks(host) ? healthOf(host, setup) : healthOfUnread(host, setup)) ?? []);
}
