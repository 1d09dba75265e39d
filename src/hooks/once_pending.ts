// What a before-hook leaves for the hook that sees the same call end. It holds none of the call's arguments.
import type { ExitEvidence } from "../adapters/shell/line.ts";
import { nameFor } from "../workflows/projects/local_files.ts";
import type { HookEvent, HostCall } from "../hosts/event.ts";

export interface Pending {
  identity: string;
  rule: string;
  /** The project whose files are to be noted at the end, under a rule that is once per content. */
  root?: string;
  command?: ExitEvidence & { background: boolean };
}

/**
 * Gemini CLI gives a call no ID, so there it is known by what it says. No two such calls run at once, because the second
 * is denied while the first has not ended.
 */
export function callKeyOf({ session }: HookEvent, { id, tool, input, shell }: HostCall): string {
  if (id !== undefined) return nameFor(session, id);
  return nameFor(session, tool, shell ? `${shell.folder}\n${shell.line}` : JSON.stringify(input ?? null));
}

export function pendingName(callKey: string): string {
  return `${callKey}.pending`;
}
