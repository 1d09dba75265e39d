import { nameFor } from "../workflows/projects/local_files.ts";
import type { HookEvent } from "../hosts/event.ts";

/** A subagent works for its session, so they share what is remembered. */
export function sessionKey({ session }: HookEvent, { host }: { host: string }): string {
  return nameFor(host, session);
}
