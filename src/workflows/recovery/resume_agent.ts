import type { Resumed } from "../../domain/governance/events.ts";
import { closeReviewOf } from "../../domain/governance/review_stream.ts";
import type { Transaction } from "../../store/store.ts";
import { type Agent, appendAgentEvent, HALTED, loadAgent } from "../agents/agent_stream.ts";
import { descendantsOf } from "../agents/descendants.ts";

/** Lifts an agent's halt, and that of each heir with it. A review that the caller has just resolved is left as it is. */
export async function liftHalt(tx: Transaction, agent: Agent, resumed: Resumed): Promise<Agent> {
  // Every heir, however remote, names the origin itself, so one pass over its halted descendants finds them all.
  const isHeir = ({ id, state }: Agent): boolean => id !== agent.id && state.halt?.origin === agent.id;
  for (const listed of await descendantsOf(tx, agent, HALTED)) {
    if (!isHeir(listed)) continue;
    // A listing takes no locks, so the heir may have been resumed since.
    const heir = await loadAgent(tx, listed.id);
    if (!isHeir(heir)) continue;
    await closeReviewOf(tx, heir.state);
    await appendAgentEvent(tx, heir, resumed);
  }
  return await appendAgentEvent(tx, agent, resumed);
}

/** For a resume by any means but a review, which leaves nothing to review. */
export async function resumeAgent(tx: Transaction, agent: Agent, resumed: Resumed): Promise<Agent> {
  await closeReviewOf(tx, agent.state);
  return await liftHalt(tx, agent, resumed);
}
