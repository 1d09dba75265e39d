import type { Transaction } from "../../store/store.ts";
import { peekAgent } from "../agents/agent_stream.ts";

export const ATTENTION_TITLES = {
  paused_agent: "Paused agent",
  open_review: "Open review",
  open_begin: "Open begin",
  interrupted_task: "Interrupted task",
  uncertain_operation: "Uncertain operation",
  awaiting_person: "Awaiting your review",
  escalated: "Escalated mission",
  needs_work: "In need of repair",
} as const;

/** Something that needs a person, with the command that settles it. */
export interface Attention {
  kind: keyof typeof ATTENTION_TITLES;
  id: string;
  summary: string;
  since: string;
  command: string;
}

export interface AttentionSource {
  count: number;
  items: AsyncIterable<Attention> | Iterable<Attention>;
}

export async function quotedName(tx: Transaction, uuid: string | undefined): Promise<string> {
  const agent = await peekAgent(tx, uuid);
  return agent ? `"${agent.state.name}"` : "an anonymous caller";
}
