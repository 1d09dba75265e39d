import { CHANGING_CALL, SENT_BACK } from "../workflows/checks/turn_marks.ts";
import { projectsAround } from "../workflows/projects/session_projects.ts";
import type { HookContext } from "./context.ts";
import type { Answer, HookEvent } from "./events.ts";
import { filesOfSession } from "./project_lines.ts";

/** A turn begins. Its files are noted, so that what the person changed since the last one is not put down to the agent. */
export async function prompt(event: HookEvent, context: HookContext): Promise<Answer> {
  const session = filesOfSession(event, context);
  const { projects } = await projectsAround(session, [event.cwd]);
  const gated = projects.filter(({ rules }) => rules.checks.length > 0 && rules.on_stop !== "off");
  if (gated.length === 0 || event.isOurPrompt || event.subagent) return {};
  session.remove(SENT_BACK);
  // The turn before was interrupted, or is still going on. Its changes count if the agent goes on to make more.
  if (session.writtenAt(CHANGING_CALL) !== undefined) {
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
