import { randomUUID } from "node:crypto";
import { digestOfJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { type Agent, loadAgent, note } from "./agent_stream.ts";

const MAX_ANCESTORS = 32;

/** Something that an agent is found again by: its name and model type, or its host's session. */
export type Alias = string[];

export async function findByAlias(tx: Transaction, alias: Alias): Promise<Agent | undefined> {
  const key = digestOfJson(alias);
  await tx.lock("alias", key);
  const row = await tx.db.selectFrom("aliases").select("agent_id").where("key", "=", key).executeTakeFirst();
  return row && await loadAgent(tx, row.agent_id);
}

/** No child sheds a pause: it inherits its parent's halt, and takes no alias that is in use. */
export async function createAgent(
  tx: Transaction,
  { name, model_type }: { name: string; model_type: string },
  alias: Alias,
  parent: Agent | undefined,
): Promise<Agent> {
  const ancestors = parent ? [parent.id, ...parent.state.ancestors] : [];
  if (ancestors.length > MAX_ANCESTORS) {
    throw new Refusal(
      "INVALID_ARGUMENTS",
      `An agent has at most ${MAX_ANCESTORS} ancestors; resume an existing identity`,
    );
  }
  const halt = parent?.state.halt;
  const inherited = halt &&
    {
      halt: { ...halt, grant: undefined },
      evidence: parent.state.evidence,
      pauses: parent.state.pauses.map((checkIns) => checkIns - parent.state.counts.check_ins),
    };
  const agent = await note(tx, randomUUID(), { kind: "onboarded", name, model_type, ancestors, inherited });
  await tx.db.insertInto("aliases").values({ key: digestOfJson(alias), agent_id: agent.id })
    .onConflict((conflict) =>
      parent ? conflict.doNothing() : conflict.column("key").doUpdateSet({ agent_id: agent.id })
    ).execute();
  return agent;
}
