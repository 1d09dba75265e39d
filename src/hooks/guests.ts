// Hooks that were written for one host are run by others too. This is how that does no harm.
import { LocalFiles, nameFor, noteHostActivity } from "../config/state_directory.ts";
import { nameIn, objectIn } from "../hosts/claude_format.ts";
import type { HookMoment } from "../hosts/event.ts";
import type { HookHost, Sender } from "../hosts/hosts.ts";
import type { Deadline } from "../platform/clock.ts";
import { SessionFile, sessionKey } from "../workflows/sessions/session_file.ts";

/** Longer than a host takes to run all the hooks of one event. */
const KEPT_DELIVERY_MS = 600_000;

/**
 * A host whose events we cannot read has run the hooks of `host`. The session is marked, because its stop
 * may look just like one of that host's.
 */
export async function noteUnreadHost(
  root: string,
  sender: Sender,
  host: HookHost,
  input: unknown,
  deadline: Deadline,
): Promise<void> {
  noteHostActivity(root, sender, "hook");
  const id = nameIn(objectIn(input).session_id);
  const session = id === undefined ? undefined : await SessionFile.open(root, sessionKey(host, id));
  if (!session || session.state.isOfUnreadHost) return;
  session.change({ kind: "host_unread" });
  await session.save(deadline);
}

/**
 * Whether the hook of another host has taken this very event, as happens where both are installed. The event's own
 * time tells it from an equal one.
 */
export function isTakenByOtherHook(root: string, host: HookHost, input: unknown, moment: HookMoment): boolean {
  const deliveries = new LocalFiles(root, "deliveries");
  if (moment === "stop" || moment === "start") deliveries.removeOlderThan(KEPT_DELIVERY_MS);
  const { session_id, hook_event_name, timestamp, tool_name, tool_input } = objectIn(input);
  // A name must not let anyone test a guess at what was typed, and within one millisecond the length tells calls apart.
  const size = JSON.stringify(tool_input ?? null).length;
  const name = nameFor(JSON.stringify([session_id, hook_event_name, timestamp, tool_name, size]));
  return (deliveries.writeOnce(name, host) ?? host) !== host;
}
