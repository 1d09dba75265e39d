import { isObject, type JsonObject, parseJson } from "../platform/json.ts";
import { MAX_EVENT_BYTES, readAtMost } from "./stdin.ts";

/** By the hosts' names. Any other event has something to record. */
const OFTEN_IDLE = ["PreToolUse", "BeforeTool", "PostToolBatch"];

/** A larger event is rare, and would be parsed twice. */
const MAX_IDLE_EVENT_BYTES = 262_144;

/** Reads standard input if the line is a host's call of the hook. `input` is then all of it. */
export function eventIfMayBeIdle(args: string[]): { input?: Uint8Array; event?: JsonObject } {
  const isHostsCall = args[0] === "hook" && args.includes("--host") && !args.includes("--help");
  if (!isHostsCall || Deno.stdin.isTerminal()) return {};
  const input = readAtMost(MAX_EVENT_BYTES + 1);
  const event = input.length <= MAX_IDLE_EVENT_BYTES && parseJson(new TextDecoder().decode(input));
  return isObject(event) && OFTEN_IDLE.includes(String(event.hook_event_name)) ? { input, event } : { input };
}
