import { isOnTrial } from "../domain/governance/recovery.ts";
import type { Transaction } from "../store/store.ts";
import type { Agent } from "../workflows/agents/agent_stream.ts";
import {
  findSessionAgent,
  type HostSession,
  proofOfSessionAgent,
  sessionAgent,
  withPlace,
} from "../workflows/agents/host_sessions.ts";
import { placeOf } from "../workflows/tasks/projects.ts";
import { mayChangeFiles } from "./call_effects.ts";
import { type HookContext, sessionOf } from "./context.ts";
import type { Answer, HookEvent, HostCall } from "../hosts/event.ts";
import { sessionKey } from "./session_key.ts";
import { needsProof } from "./relevance.ts";
import { verdictWarning } from "./wording.ts";

async function withProof(event: HookEvent, context: HookContext): Promise<Answer> {
  const place = placeOf(event.cwd, sessionKey(event, context));
  const client_session_id = await context.store.write(async (tx) => {
    const { agent } = await sessionAgent(tx, sessionOf(event, context));
    return await proofOfSessionAgent(tx, await withPlace(tx, agent, place));
  });
  return { addedArguments: { client_session_id } };
}

/** A subagent that has no agent yet would inherit its session's pause, so that counts for it. */
async function pausedAgent(tx: Transaction, session: HostSession): Promise<Agent | undefined> {
  const agent = await findSessionAgent(tx, session) ?? await findSessionAgent(tx, { ...session, subagent: undefined });
  return agent?.state.halt && !isOnTrial(agent.state.halt) ? agent : undefined;
}

/** Tells our own tools whose call it is, and under `--enforce` denies a paused agent whatever does more than read. */
export async function beforeTool(event: HookEvent, context: HookContext): Promise<Answer> {
  const call = event.call as HostCall;
  if (needsProof(call)) return await withProof(event, context);
  const paused = await context.store.read((tx) => pausedAgent(tx, sessionOf(event, context)));
  if (!paused || !await mayChangeFiles(call)) return {};
  return { denial: `AGENT_PAUSED: ${verdictWarning(paused, context.setup)} You may still read files.` };
}
