// A session or a subagent starts, resumes, or goes on after compaction. Its agent is given the briefing.
import { Buffer } from "node:buffer";
import { commandFor } from "../config/setup.ts";
import type { Answer } from "../hosts/event.ts";
import { Deadline } from "../platform/clock.ts";
import { appendAgentEvent } from "../workflows/agents/agent_stream.ts";
import { withPlace } from "../workflows/agents/host_sessions.ts";
import { checksToBrief } from "../workflows/checks/briefing_line.ts";
import { rulesInForce } from "../workflows/once/rules_in_force.ts";
import { Recording } from "../workflows/sessions/recording.ts";
import { forgetOldSessions } from "../workflows/sessions/session_file.ts";
import { briefingFor } from "../workflows/tasks/briefing.ts";
import { namesOfProject, noteProjects, placeOf } from "../workflows/projects/known_projects.ts";
import { forgetGoneProjects } from "../workflows/tidying/caches.ts";
import { asLines, type EventContext } from "./context.ts";

const TIDYING_MS = 200;

/** The compact profile may add a sentence of this size, and a command line. */
const WAY_TO_UNLISTED_TOOLS_BYTES = 150;

/** Also ends the once rules that their files no longer have. */
async function noteFilesOfGuarded(context: EventContext): Promise<void> {
  const { projects } = await rulesInForce(context.rulesReader, [context.event.cwd]);
  if (!projects.some(({ rules }) => rules.once.some(({ per }) => per === "files"))) return;
  const { noteFilesOfProjects } = await import("../workflows/once/files_seen.ts");
  await noteFilesOfProjects(projects, await context.files(), (mode, work) => context.transact(mode, work));
}

export async function sessionStart(context: EventContext): Promise<Answer> {
  const { event, setup, session, workspace, options: { profile } } = context;
  const place = placeOf(event.cwd, session.key);
  const here = await context.meet([event.cwd]);
  await context.noteFiles(here);
  const checks = checksToBrief(await context.files(), here[0] ?? context.broken[0], session);
  const notices = event.subagent ? [] : context.rulesNotices("start");
  if (here.length > 0) {
    forgetOldSessions(setup.root);
    forgetGoneProjects(setup.root, new Deadline(TIDYING_MS));
  }
  await session.save(context.deadline);

  await noteFilesOfGuarded(context);

  const spareBytes = profile === "compact" ? Buffer.byteLength(commandFor(setup)) + WAY_TO_UNLISTED_TOOLS_BYTES : 0;
  const recording = new Recording(workspace, { session: context.hostSession, calls: [], runs: [], ends: [] });
  const briefing = await context.withStore((deadline) =>
    recording.commit(deadline, async (tx, recorded) => {
      const placed = await withPlace(tx, recorded.agent, place);
      const agent = await appendAgentEvent(tx, placed, { kind: "presence", presence: "active", hooked: true });
      await noteProjects(tx, agent.state.place?.project);
      const projects = await namesOfProject(tx, agent.state.place?.project);
      return await briefingFor(tx, { agent, projects, setup, checks, isCompacted: event.isCompacted }, spareBytes);
    })
  );
  return { context: briefing, message: asLines(...notices) };
}
