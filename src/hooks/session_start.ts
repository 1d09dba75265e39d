import { Buffer } from "node:buffer";
import { commandFor } from "../config/setup.ts";
import { appendAgentEvent } from "../workflows/agents/agent_stream.ts";
import { sessionAgent, withPlace } from "../workflows/agents/host_sessions.ts";
import { checksToBrief } from "../workflows/checks/briefing_line.ts";
import { hasTurnStart, noteTurnStart } from "../workflows/checks/turns.ts";
import { forgetOldSessions } from "../workflows/projects/local_files.ts";
import { findProject } from "../workflows/projects/project.ts";
import { projectsAround, rulesNotices } from "../workflows/projects/session_projects.ts";
import { briefingFor } from "../workflows/tasks/briefing.ts";
import { namesOfProject, placeOf } from "../workflows/tasks/projects.ts";
import { type HookContext, sessionOf } from "./context.ts";
import type { Answer, HookEvent } from "../hosts/event.ts";
import { filesOfSession } from "./project_lines.ts";
import { sessionKey } from "./session_key.ts";
import { asLines } from "./wording.ts";

/** The compact profile may add a sentence of this size, and a command line. */
const WAY_TO_UNLISTED_TOOLS_BYTES = 150;

/** A session or a subagent starts, resumes, or goes on after compaction. */
export async function sessionStart(event: HookEvent, context: HookContext): Promise<Answer> {
  const { setup, profile } = context;
  const place = placeOf(event.cwd, sessionKey(event, context));
  const session = filesOfSession(event, context);
  const project = await findProject(setup.root, event.cwd, session);
  const checks = checksToBrief(setup.root, project, session);
  // After compaction a turn is under way, and keeps its start.
  if (checks && "scan" in checks && !hasTurnStart(session, checks.project)) {
    noteTurnStart(session, checks.project, checks.scan.tree);
  }
  if (project) forgetOldSessions(setup.root);
  const spareBytes = profile === "compact" ? Buffer.byteLength(commandFor(setup)) + WAY_TO_UNLISTED_TOOLS_BYTES : 0;
  const briefing = await context.store.write(async (tx) => {
    const placed = await withPlace(tx, (await sessionAgent(tx, sessionOf(event, context))).agent, place);
    const agent = await appendAgentEvent(tx, placed, { kind: "presence", presence: "active", hooked: true });
    const projects = namesOfProject(agent.state.place?.project);
    return await briefingFor(tx, { agent, projects, setup, checks }, spareBytes);
  });
  const notices = event.subagent ? [] : rulesNotices(session, await projectsAround(session, [event.cwd]), "start");
  return { context: briefing, message: asLines(...notices) };
}
