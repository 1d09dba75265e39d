import { hasStopGate } from "../config/rules.ts";
import { CARRIED_OVER, CHANGING_CALL, SENT_BACK } from "../workflows/checks/turn_marks.ts";
import { projectsAround } from "../workflows/projects/session_projects.ts";
import type { HookContext } from "./context.ts";
import { type Answer, type HookEvent, SENDING_BACK } from "../hosts/event.ts";
import { filesOfSession } from "./project_lines.ts";

/** A turn begins. Its files are noted, so that what the person changed since the last one is not put down to the agent. */
export async function prompt(event: HookEvent, context: HookContext): Promise<Answer> {
  const session = filesOfSession(event, context);
  const { projects } = await projectsAround(session, [event.cwd]);
  const gated = projects.filter(({ rules }) => hasStopGate(rules));
  if (gated.length === 0 || event.prompt?.text.includes(SENDING_BACK) || event.subagent) return {};
  session.remove(SENT_BACK);
  // The turn before was interrupted, or is still going on. The person will be told of its changes, but they send the
  // agent back only if it goes on to make more.
  if ([CHANGING_CALL, CARRIED_OVER].some((mark) => session.writtenAt(mark) !== undefined)) {
    session.touch(CARRIED_OVER);
    session.remove(CHANGING_CALL);
    return {};
  }
  const [{ scanProject }, { noteTurnStart }] = await Promise.all([
    import("../workflows/checks/project_files.ts"),
    import("../workflows/checks/turns.ts"),
  ]);
  for (const project of gated) noteTurnStart(session, project, scanProject(session.workspace, project).tree);
  return {};
}
