import type { Transaction } from "../../store/store.ts";
import { peekAgent } from "./agent_stream.ts";

export async function quotedName(tx: Transaction, uuid: string | undefined): Promise<string> {
  const agent = await peekAgent(tx, uuid);
  return agent ? `"${agent.state.name}"` : "an anonymous caller";
}
