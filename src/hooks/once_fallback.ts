// The hook has failed, and a host takes that as leave to go on. A call that may run only once must not.
import { asRefusal, Refusal } from "../platform/refusal.ts";
import { sessionFiles } from "../workflows/projects/local_files.ts";
import {
  projectsAround,
  projectsWithoutWorkspace,
  type SessionProjects,
} from "../workflows/projects/session_projects.ts";
import type { Answer, HookEvent } from "../hosts/event.ts";
import { denialFor, guardedCallsOf } from "./once_before.ts";
import { foldersOfStartingCall } from "./project_lines.ts";
import { sessionKey } from "./session_key.ts";

/** What the workspace remembers of the rules comes first, if that much of it can be read. */
async function knownProjects(event: HookEvent, host: string, workspace: string | undefined): Promise<SessionProjects> {
  const folders = await foldersOfStartingCall(event.call?.shell, event.cwd);
  const remembered = workspace &&
    await projectsAround(sessionFiles(workspace, sessionKey(event, { host })), folders).catch(() => undefined);
  return remembered || await projectsWithoutWorkspace(folders);
}

/** Undefined if no known rule speaks of the call. */
export async function denyIfGuarded(
  event: HookEvent,
  host: string,
  workspace: string | undefined,
  failure: unknown,
): Promise<Answer | undefined> {
  if (!event.call) return undefined;
  const around = await knownProjects(event, host, workspace);
  try {
    const [call] = await guardedCallsOf(event, around);
    if (!call) return undefined;
    const { code, message, next_action } = asRefusal(failure).body();
    const why = `The rule "${call.rule.name}" allows one run, and the record cannot show whether there has been one`;
    return denialFor(
      new Refusal(code, `${why}: ${message}`, { next_action: `Do not run it another way. ${next_action}` }),
    );
  } catch (error) {
    return denialFor(error);
  }
}
