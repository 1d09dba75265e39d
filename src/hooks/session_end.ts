import { appendAgentEvent } from "../workflows/agents/agent_stream.ts";
import { findSessionAgent } from "../workflows/agents/host_sessions.ts";
import { type HookContext, sessionOf } from "./context.ts";
import { endingsOf } from "./endings.ts";
import type { Answer, HookEvent } from "../hosts/event.ts";

/** Marks the agent idle, so that it is not reported as stuck. */
export async function sessionEnd(event: HookEvent, context: HookContext): Promise<Answer> {
  const endings = await endingsOf(event, context);
  await context.store.write(async (tx) => {
    const before = await findSessionAgent(tx, sessionOf(event, context));
    if (!before) return;
    const { agent } = await endings.record(tx, before);
    await appendAgentEvent(tx, agent, { kind: "presence", presence: "idle" });
  });
  endings.settle();
  return {};
}
