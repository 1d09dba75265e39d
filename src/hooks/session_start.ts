import { Buffer } from "node:buffer";
import { commandFor } from "../config/setup.ts";
import { appendAgentEvent } from "../workflows/agents/agent_stream.ts";
import { sessionAgent, withPlace } from "../workflows/agents/host_sessions.ts";
import { briefingFor } from "../workflows/tasks/briefing.ts";
import { namesOfProject, placeOf } from "../workflows/tasks/projects.ts";
import { type HookContext, sessionOf } from "./context.ts";
import type { Answer, HookEvent } from "./events.ts";

/** The compact profile may add a sentence of this size, and a command line. */
const WAY_TO_UNLISTED_TOOLS_BYTES = 150;

/** A session or a subagent starts, resumes, or goes on after compaction. */
export function sessionStart(event: HookEvent, context: HookContext): Promise<Answer> {
  const { setup, profile } = context;
  const place = placeOf(event.cwd);
  const spareBytes = profile === "compact" ? Buffer.byteLength(commandFor(setup)) + WAY_TO_UNLISTED_TOOLS_BYTES : 0;
  return context.store.write(async (tx) => {
    const placed = await withPlace(tx, (await sessionAgent(tx, sessionOf(event, context))).agent, place);
    const agent = await appendAgentEvent(tx, placed, { kind: "presence", presence: "active", hooked: true });
    const projects = namesOfProject(agent.state.place?.project);
    return { context: await briefingFor(tx, { agent, projects, setup }, spareBytes) };
  });
}
