import { peekAgent } from "../../governance/agents/journal.ts";
import type { Identity } from "../../report/model.ts";
import type { Transaction } from "../../store/store.ts";

export async function identityOf(tx: Transaction, uuid: string | undefined): Promise<Identity | undefined> {
  if (uuid === undefined) return undefined;
  const agent = await peekAgent(tx, uuid);
  return { uuid, name: agent?.state.name ?? "unknown agent" };
}
