import type { Policy } from "../../config/policy.ts";
import { attemptRecovery, isSameHalt } from "../../domain/governance/verdict.ts";
import type { Transaction } from "../../store/store.ts";
import { type Agent, appendAgentEvent, loadAgent, peekAgent } from "../agents/agent_stream.ts";
import { resumeAgent } from "./resume_agent.ts";

/** The agent that earned this one's halt, locked, if that is another agent and it is still under the same halt. */
async function originOf(tx: Transaction, uuid: string): Promise<Agent | undefined> {
  const halt = (await peekAgent(tx, uuid))?.state.halt;
  if (!halt || halt.origin === uuid) return undefined;
  const origin = await loadAgent(tx, halt.origin);
  return isSameHalt(origin.state.halt, halt) ? origin : undefined;
}

/** Lifts the agent's pause if its evidence allows. If not, a reflection earns the pause's trial, unless that is taken. */
export async function selfRecover(
  tx: Transaction,
  uuid: string,
  reflection: string | undefined,
  policy: Policy,
): Promise<{ agent: Agent; recovered: boolean }> {
  // An origin is locked before its heirs, here as in a resume.
  const origin = await originOf(tx, uuid);
  const agent = await loadAgent(tx, uuid);
  const earned = attemptRecovery(agent.state, reflection, policy);
  if (!earned) return { agent, recovered: false };
  if (earned.kind === "resumed") return { agent: await resumeAgent(tx, agent, earned), recovered: true };

  // The origin and all its heirs share one trial, and the origin's stream says whether it has been given.
  if (origin?.state.halt?.trial) {
    return { agent: await appendAgentEvent(tx, agent, { kind: "trial_taken" }), recovered: false };
  }
  if (origin) await appendAgentEvent(tx, origin, { kind: "trial_taken" });
  return { agent: await appendAgentEvent(tx, agent, earned), recovered: false };
}
