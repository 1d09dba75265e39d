import { policyOf } from "../config/policy.ts";
import { sessionAgent } from "../workflows/agents/host_sessions.ts";
import { recordHookedCalls } from "../workflows/verdicts/record_hooked_calls.ts";
import { standingOf } from "../workflows/verdicts/standing.ts";
import { type HookContext, sessionOf } from "./context.ts";
import { digestedCalls } from "./ended_calls.ts";
import type { Answer, HookEvent } from "./events.ts";
import { asLines, verdictWarning } from "./wording.ts";

const REMINDER = "Check in with packr's process_agent_update: what you did, and your honest confidence.";

/** Records what ended, and tells the agent when that changes its verdict. */
export async function afterTool(event: HookEvent, context: HookContext): Promise<Answer> {
  const { store, setup } = context;
  const calls = await digestedCalls(event);
  return await store.write(async (tx) => {
    const { agent: before, isNew } = await sessionAgent(tx, sessionOf(event, context));
    const { agent, remind } = await recordHookedCalls(tx, before, calls, policyOf(setup.settings.policy));
    const hasChanged = standingOf(before, setup).verdict !== standingOf(agent, setup).verdict;
    // A person's pause comes between calls, so no call shows it as a change. It is repeated until the agent stops.
    const isNews = isNew || hasChanged || agent.state.halt?.by_person === true;
    return { context: asLines(isNews && verdictWarning(agent, setup), remind && REMINDER) };
  });
}
