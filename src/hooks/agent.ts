// What a hook does about the session's agent before a call: it says whose call it is, or holds a paused one back.
import { isOnTrial } from "../domain/governance/verdict.ts";
import type { Answer, HostCall } from "../hosts/event.ts";
import { HOOK_HOSTS, type HookHost } from "../hosts/hosts.ts";
import { findSessionAgent, proofOfSessionAgent, sessionAgent, withPlace } from "../workflows/agents/host_sessions.ts";
import { leaveCaller } from "../workflows/sessions/next_caller.ts";
import { placeOf } from "../workflows/projects/known_projects.ts";
import { verdictWarning } from "../workflows/verdicts/standing.ts";
import type { EventContext } from "./context.ts";

/** Tells our own tools whose call it is. */
export async function addProof(context: EventContext): Promise<Answer> {
  const place = placeOf(context.event.cwd, context.session.key);
  const client_session_id = await context.transact("write", async (tx) => {
    const { agent } = await sessionAgent(tx, context.hostSession);
    return await proofOfSessionAgent(tx, await withPlace(tx, agent, place));
  });
  const instance = HOOK_HOSTS[context.options.host as HookHost].instance?.();
  if (instance === undefined) return { addedArguments: { client_session_id } };
  const { host, session, subagent } = context.hostSession;
  const word = { host, session, subagent, call: context.event.call?.id };
  await leaveCaller(context.setup.root, instance, word, context.deadline);
  return {};
}

/** Denies whatever does more than read. A subagent that has no agent yet would inherit its session's pause. */
export async function denyIfPaused(context: EventContext, call: HostCall): Promise<Answer | undefined> {
  const { hostSession, lines, setup } = context;
  const agent = await context.transact(
    "read",
    async (tx) =>
      await findSessionAgent(tx, hostSession) ?? await findSessionAgent(tx, { ...hostSession, subagent: undefined }),
  );
  if (!agent?.state.halt || isOnTrial(agent.state.halt) || !await lines.mayWrite(call)) return undefined;
  return { denial: `AGENT_PAUSED: ${verdictWarning(agent, setup)} You may still read files.` };
}
