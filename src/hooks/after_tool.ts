import { sessionAgent } from "../workflows/agents/host_sessions.ts";
import { rulesNotices } from "../workflows/projects/session_projects.ts";
import { standingOf } from "../workflows/verdicts/standing.ts";
import { type HookContext, sessionOf } from "./context.ts";
import { endingsOf } from "./endings.ts";
import type { Answer, HookEvent } from "../hosts/event.ts";
import { asLines, verdictWarning } from "./wording.ts";

const REMINDER = "Check in with packr's process_agent_update: what you did, and your honest confidence.";

/** Records what ended, and tells the agent when that changes its verdict, or was a check that does not count. */
export async function afterTool(event: HookEvent, context: HookContext): Promise<Answer> {
  const { store, setup } = context;
  const endings = await endingsOf(event, context);
  const { forAgent, forPerson } = await store.write(async (tx) => {
    const { agent: before, isNew } = await sessionAgent(tx, sessionOf(event, context));
    const { agent, remind, forAgent, forPerson } = await endings.record(tx, before);
    const hasChanged = standingOf(before, setup).verdict !== standingOf(agent, setup).verdict;
    // A person's pause comes between calls, so no call shows it as a change. It is repeated until the agent stops.
    const isNews = isNew || hasChanged || agent.state.halt?.by_person === true;
    return { forPerson, forAgent: asLines(...forAgent, isNews && verdictWarning(agent, setup), remind && REMINDER) };
  });
  endings.settle();
  return {
    context: forAgent,
    message: asLines(...forPerson, ...rulesNotices(endings.session, endings.around, "call")),
  };
}
