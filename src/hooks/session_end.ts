import { policyOf } from "../config/policy.ts";
import { appendAgentEvent } from "../workflows/agents/agent_stream.ts";
import { findSessionAgent } from "../workflows/agents/host_sessions.ts";
import { recordHookedCalls } from "../workflows/verdicts/record_hooked_calls.ts";
import { type HookContext, sessionOf } from "./context.ts";
import { digestedCalls } from "./ended_calls.ts";
import type { Answer, HookEvent } from "./events.ts";

/** Marks the agent idle, so that it is not reported as stuck. */
export async function sessionEnd(event: HookEvent, context: HookContext): Promise<Answer> {
  const calls = await digestedCalls(event);
  await context.store.write(async (tx) => {
    const before = await findSessionAgent(tx, sessionOf(event, context));
    if (!before) return;
    const { agent } = await recordHookedCalls(tx, before, calls, policyOf(context.setup.settings.policy));
    await appendAgentEvent(tx, agent, { kind: "presence", presence: "idle" });
  });
  return {};
}
