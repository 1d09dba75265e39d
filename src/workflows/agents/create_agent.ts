import { randomUUID } from "node:crypto";
import { type Agent, type Alias, appendAgentEvent, assignAlias, assignAliasIfFree } from "./agent_stream.ts";
import { type Identity, tiesAmong } from "../../domain/agents/profile.ts";
import { inheritanceFrom } from "../../domain/governance/conduct.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";

const MAX_ANCESTORS = 32;

/** A child inherits its parent's halt. `company` is the agents that its connection has carried. */
export async function createAgent(
  tx: Transaction,
  identity: Omit<Identity, "ancestors" | "ties">,
  alias: Alias | undefined,
  parent: Agent | undefined,
  company: Agent[] = [],
): Promise<Agent> {
  const ancestors = parent ? [parent.id, ...parent.state.ancestors] : [];
  if (ancestors.length > MAX_ANCESTORS) {
    throw new Refusal(
      "INVALID_ARGUMENTS",
      `An agent has at most ${MAX_ANCESTORS} ancestors; resume an existing identity`,
    );
  }
  const inherited = parent && inheritanceFrom(parent.state);
  const others = tiesAmong(parent ? [parent, ...company] : company).filter((tie) => tie !== ancestors.at(-1));
  const ties = others.length > 0 ? others : undefined;
  const agent = await appendAgentEvent(tx, randomUUID(), {
    kind: "onboarded",
    ...identity,
    ancestors,
    ties,
    inherited,
  });
  if (!alias) return agent;
  // A child that took its parent's name over would let the parent come back by that name and leave a later pause behind.
  if (parent) await assignAliasIfFree(tx, alias, agent.id);
  else await assignAlias(tx, alias, agent.id);
  return agent;
}
