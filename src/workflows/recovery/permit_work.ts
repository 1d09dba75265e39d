import type { Setup } from "../../config/setup.ts";
import { identityRequired } from "../../domain/agents/callers.ts";
import { isOnTrial } from "../../domain/governance/recovery.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import { type Agent, agentStreams, loadAgent, note } from "../agents/agent_stream.ts";
import type { Connection } from "../agents/connection.ts";
import { standingOf } from "../verdicts/standing.ts";

function paused(agent: Agent, setup: Setup): Refusal {
  const { verdict, reasons, next_action, operator_command } = standingOf(agent, setup);
  const message = `"${agent.state.name}" may start no new work under the verdict ${verdict}: ${reasons.join(" ")}`;
  return new Refusal("AGENT_PAUSED", message, { verdict, next_action, operator_command });
}

/** Lets new work start, and charges it to the trial if there is one. */
export async function permitWork(
  tx: Transaction,
  uuid: string | undefined,
  on: "begin" | "operation",
  { identities, setup }: Connection,
): Promise<void> {
  if (uuid === undefined) {
    if (setup.settings.require_identity) throw identityRequired(identities);
    // On a shared connection, leaving out the proof must not shed a pause.
    const halted = (await loadStreams(tx, agentStreams, [...identities.keys()])).filter(({ state }) => state.halt);
    if (halted[0]) throw halted.length === identities.size ? paused(halted[0], setup) : identityRequired(identities);
    return;
  }
  const agent = await loadAgent(tx, uuid);
  const { halt } = agent.state;
  if (!halt) return;
  if (!isOnTrial(halt) || (on === "begin" && !halt.trial?.begins_left)) throw paused(agent, setup);
  await note(tx, agent, { kind: "trial_used", on });
}
