import type { Transaction } from "../../store/store.ts";
import { eachStreamOwnedBy } from "../../store/stream_lookup.ts";
import { type Agent, agentStreams } from "./agent_stream.ts";

/** Children, their children, and so on. It takes no locks. */
export async function descendantsOf(tx: Transaction, { id, state }: Agent, label?: string): Promise<Agent[]> {
  const family = await Array.fromAsync(eachStreamOwnedBy(tx, agentStreams, state.ancestors.at(-1) ?? id, label));
  return family.filter((member) => member.state.ancestors.includes(id));
}
