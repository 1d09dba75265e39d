// The files in tests/fixtures/events hold what the real hosts sent, one situation to a file. Those whose names start
// with "transcript" also hold the records that the host wrote to its transcript between the events.
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { EndedCall } from "../../src/hosts/event.ts";
import { HOOK_HOSTS, type HookHost } from "../../src/hosts/hosts.ts";
import type { JsonObject } from "../../src/platform/json.ts";
import { scratch } from "../support/program.ts";

const FOLDER = new URL("../fixtures/events/", import.meta.url);

/** Those that send an event straight to the hook command. OpenCode's pass through its plugin, and have their own tests. */
export const HOSTS = (Object.keys(HOOK_HOSTS) as HookHost[]).filter((host) => host !== "opencode");

export function situationsOf(host: HookHost): string[] {
  return readdirSync(new URL(host, FOLDER)).map((name) => name.replace(/\.json$/, "")).sort();
}

export function captured(host: HookHost, situation: string): JsonObject[] {
  return JSON.parse(readFileSync(new URL(`${host}/${situation}.json`, FOLDER), "utf8"));
}

/** Yields each event when its transcript holds what it held at that moment. */
export function* eventsOf(host: HookHost, situation: string): Generator<JsonObject> {
  const transcript_path = join(scratch(), "transcript.jsonl");
  for (const entry of captured(host, situation)) {
    if ("hook_event_name" in entry) yield { ...entry, transcript_path };
    else appendFileSync(transcript_path, JSON.stringify(entry) + "\n");
  }
}

export function endedBy(host: HookHost, event: JsonObject): EndedCall[] {
  return HOOK_HOSTS[host].read(event)?.ended ?? [];
}

/** The first report under each key, as the store keeps them. */
export function endedIn(host: HookHost, situation: string): EndedCall[] {
  const calls = new Map<string, EndedCall>();
  for (const event of eventsOf(host, situation)) {
    for (const call of endedBy(host, event)) if (!calls.has(call.key)) calls.set(call.key, call);
  }
  return [...calls.values()];
}

/** Such as "failed 3" or "unknown, never ran". */
export function inWords({ outcome, exitCode, neverRan, stillRunning }: EndedCall): string {
  const status = exitCode === undefined ? outcome : `${outcome} ${exitCode}`;
  return [status, neverRan && "never ran", stillRunning && "running"].filter(Boolean).join(", ");
}
