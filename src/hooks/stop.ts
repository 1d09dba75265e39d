import { policyOf } from "../config/policy.ts";
import { hasStopGate } from "../config/rules.ts";
import { sessionAgent } from "../workflows/agents/host_sessions.ts";
import { rulesNotices } from "../workflows/projects/session_projects.ts";
import { checkIn } from "../workflows/verdicts/check_in.ts";
import { type HookContext, sessionOf } from "./context.ts";
import { type Endings, endingsOf } from "./endings.ts";
import type { Answer, HookEvent } from "../hosts/event.ts";
import { asLines, verdictWarning } from "./wording.ts";

/** Checks in for the agent, and returns any verdict but `proceed`. */
async function endTurn(event: HookEvent, context: HookContext, endings: Endings): Promise<string | undefined> {
  const { store, setup } = context;
  if (event.stoppedBefore && event.ended.length === 0) return undefined;
  return await store.write(async (tx) => {
    const { agent: before } = await sessionAgent(tx, sessionOf(event, context));
    const { agent: recorded } = await endings.record(tx, before);
    if (event.stoppedBefore) return undefined;
    // The model's last message may quote a tool's output, so it is not stored.
    const update = { response_text: "End of turn", by_hook: true as const };
    return verdictWarning((await checkIn(tx, recorded, update, policyOf(setup.settings.policy))).agent, setup);
  });
}

/** At the end of a turn, shows the person the verdict and what is unverified, or sends the agent back to its checks. */
export async function stop(event: HookEvent, context: HookContext): Promise<Answer> {
  const endings = await endingsOf(event, context);
  const { session, around } = endings;
  const verdict = await endTurn(event, context, endings);
  endings.settle();
  const gated = around.projects.filter(({ rules }) => hasStopGate(rules));
  const gate = gated.length > 0 ? await (await import("./stop_gate.ts")).passGate(event, context, session, gated) : {};
  return { ...gate, message: asLines(verdict, gate.message, ...rulesNotices(session, around, "stop")) };
}
