import { policyOf } from "../config/policy.ts";
import { sessionAgent } from "../workflows/agents/host_sessions.ts";
import { checkIn } from "../workflows/verdicts/check_in.ts";
import { recordHookedCalls } from "../workflows/verdicts/record_hooked_calls.ts";
import { type HookContext, sessionOf } from "./context.ts";
import { digestedCalls } from "./ended_calls.ts";
import type { Answer, HookEvent } from "./events.ts";
import { verdictWarning } from "./wording.ts";

/** Checks in for the agent at the end of its turn, and shows the person any verdict but `proceed`. */
export async function stop(event: HookEvent, context: HookContext): Promise<Answer> {
  const { store, setup } = context;
  const policy = policyOf(setup.settings.policy);
  const calls = await digestedCalls(event);
  if (event.stoppedBefore && calls.length === 0) return {};
  return await store.write(async (tx) => {
    const { agent: before } = await sessionAgent(tx, sessionOf(event, context));
    const { agent: recorded } = await recordHookedCalls(tx, before, calls, policy);
    if (event.stoppedBefore) return {};
    // The model's last message may quote a tool's output, so it is not stored.
    const { agent } = await checkIn(tx, recorded, { response_text: "End of turn", by_hook: true }, policy);
    return { message: verdictWarning(agent, setup) };
  });
}
