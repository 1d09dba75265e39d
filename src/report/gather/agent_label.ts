import { peekAgent } from "../../workflows/agents/agent_stream.ts";
import type { AgentLabel } from "../model.ts";
import type { Transaction } from "../../store/store.ts";

export async function agentLabelOf(tx: Transaction, uuid: string | undefined): Promise<AgentLabel | undefined> {
  if (uuid === undefined) return undefined;
  const agent = await peekAgent(tx, uuid);
  return { uuid, name: agent?.state.name ?? "unknown agent" };
}
