import { peekAgent } from "../../workflows/agents/agent_stream.ts";
import type { Identity } from "../model.ts";
import type { Transaction } from "../../store/store.ts";

export async function identityOf(tx: Transaction, uuid: string | undefined): Promise<Identity | undefined> {
  if (uuid === undefined) return undefined;
  const agent = await peekAgent(tx, uuid);
  return { uuid, name: agent?.state.name ?? "unknown agent" };
}
