import type { Setup } from "../../config/setup.ts";
import { identityRequired } from "../../domain/agents/callers.ts";
import { isOnTrial } from "../../domain/governance/verdict.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import { type Agent, agentStreams, appendAgentEvent, loadAgent } from "../agents/agent_stream.ts";
import type { Connection } from "../agents/connection.ts";
import { standingOf } from "../verdicts/standing.ts";

function pausedRefusal(agent: Agent, setup: Setup): Refusal {
  const { verdict, reasons, next_action, operator_command } = standingOf(agent, setup);
  const message = `"${agent.state.name}" may start no new work under the verdict ${verdict}: ${reasons.join(" ")}`;
  return new Refusal("AGENT_PAUSED", message, { verdict, next_action, operator_command });
}

/** On a shared connection, leaving out the proof must not shed a pause. */
async function permitAnonymousWork(tx: Transaction, { identities, setup }: Connection): Promise<void> {
  if (setup.settings.require_identity) throw identityRequired(identities);
  const candidates = await loadStreams(tx, agentStreams, [...identities.keys()]);
  const halted = candidates.filter(({ state }) => state.halt);
  if (!halted[0]) return;
  throw halted.length === identities.size ? pausedRefusal(halted[0], setup) : identityRequired(identities);
}

/** Throws unless the caller may start new work. Work during a trial is charged to the trial. */
export async function permitWork(
  tx: Transaction,
  uuid: string | undefined,
  on: "begin" | "operation",
  connection: Connection,
): Promise<void> {
  if (uuid === undefined) return await permitAnonymousWork(tx, connection);
  const agent = await loadAgent(tx, uuid);
  const { halt } = agent.state;
  if (!halt) return;
  const trialAllowsIt = isOnTrial(halt) && (on === "operation" || Boolean(halt.trial?.begins_left));
  if (!trialAllowsIt) throw pausedRefusal(agent, connection.setup);
  await appendAgentEvent(tx, agent, { kind: "trial_used", on });
}
