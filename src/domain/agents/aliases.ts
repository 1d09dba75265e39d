import { digestOfJson } from "../../platform/digest.ts";
import type { Transaction } from "../../store/store.ts";

/** Something that an agent is found again by: its name and model type, or its host session. Only a digest is stored. */
export type Alias = string[];

/** The UUID of the agent that has this alias. The alias stays locked, so that two callers cannot both create its agent. */
export async function agentIdByAlias(tx: Transaction, alias: Alias): Promise<string | undefined> {
  const key = digestOfJson(alias);
  await tx.lock("alias", key);
  const row = await tx.db.selectFrom("aliases").select("agent_id").where("key", "=", key).executeTakeFirst();
  return row?.agent_id;
}

/** Gives the alias to this agent, whoever had it. */
export async function assignAlias(tx: Transaction, alias: Alias, agent_id: string): Promise<void> {
  await tx.db.insertInto("aliases").values({ key: digestOfJson(alias), agent_id })
    .onConflict((conflict) => conflict.column("key").doUpdateSet({ agent_id })).execute();
}

export async function assignAliasIfFree(tx: Transaction, alias: Alias, agent_id: string): Promise<void> {
  await tx.db.insertInto("aliases").values({ key: digestOfJson(alias), agent_id })
    .onConflict((conflict) => conflict.doNothing()).execute();
}
