import type { Setup } from "../../config/setup.ts";
import { closeReviewOf } from "../../domain/governance/review_stream.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { type Agent, appendAgentEvent, loadAgent } from "../agents/agent_stream.ts";
import { descendantsOf } from "../agents/descendants.ts";
import { standingOf } from "../verdicts/standing.ts";

/** A halt that the agent had already is kept within the person's, so that no reject is softened. */
async function hold(tx: Transaction, agent: Agent, origin: string, reason: string): Promise<void> {
  const { halt } = agent.state;
  if (halt?.by_person && halt.origin === origin) return;
  await closeReviewOf(tx, agent.state);
  const reasons = [reason, ...halt && !halt.by_person ? halt.reasons : []];
  const verdict = halt?.verdict ?? "pause";
  await appendAgentEvent(tx, agent, { kind: "halted", verdict, reasons, origin, by_person: true });
}

/** Pauses an agent and its descendants, whom it returns. Those that are born later inherit the pause. */
export async function pauseByPerson(tx: Transaction, agent: Agent, why: string | undefined): Promise<Agent[]> {
  const reason = why === undefined ? "Paused by a person." : `Paused by a person: ${JSON.stringify(why)}.`;
  await hold(tx, agent, agent.id, reason);
  const held = new Set<string>();
  // A descendant can have a child until it is locked, so they are listed again until no new one is found.
  while (true) {
    const descendants = await descendantsOf(tx, agent);
    const ids = new Set(descendants.map(({ id }) => id));
    const fresh = ids.difference(held);
    if (fresh.size === 0) return descendants;
    for (const id of fresh) {
      const descendant = await loadAgent(tx, id);
      const origin = descendant.state.halt?.origin;
      // A halt that began further down keeps its origin, so that resuming this agent does not lift it.
      await hold(tx, descendant, origin !== undefined && ids.has(origin) ? origin : agent.id, reason);
      held.add(id);
    }
  }
}

/** For each way out of a halt that passes through an agent's hands. */
export function refuseIfPausedByPerson(agent: Agent, setup: Setup): void {
  if (!agent.state.halt?.by_person) return;
  const { operator_command } = standingOf(agent, setup);
  throw new Refusal(
    "OPERATOR_APPROVAL_REQUIRED",
    `A person paused "${agent.state.name}". No review or code lifts that`,
    {
      next_action: `A person lifts it by running: ${operator_command}`,
    },
  );
}
