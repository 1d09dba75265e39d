import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { findStreamIds } from "../../store/stream_lookup.ts";
import { listStreams, loadStream } from "../../store/streams.ts";
import { type Agent, agentStreams, loadAgent } from "./agent_stream.ts";

const LISTED_CANDIDATES = 10;

async function uuidsStartingWith(tx: Transaction, start: string): Promise<string[]> {
  const following = await listStreams(tx, agentStreams, start, LISTED_CANDIDATES);
  return following.map(({ id }) => id).filter((id) => id.startsWith(start));
}

export function uuidsNamed(tx: Transaction, name: string, label?: string): Promise<string[]> {
  return findStreamIds(tx, agentStreams, { name }, label);
}

/**
 * The agent that a person means by a UUID, a name or the start of a UUID, locked. Where several have the name, one
 * that has the preferred label is taken.
 */
export async function findAgent(tx: Transaction, text: string, preferredLabel?: string): Promise<Agent> {
  const exact = await loadStream(tx, agentStreams, text);
  if (exact) return exact;

  let candidates = preferredLabel ? await uuidsNamed(tx, text, preferredLabel) : [];
  if (candidates.length === 0) candidates = await uuidsNamed(tx, text);
  if (candidates.length === 0 && text !== "") candidates = await uuidsStartingWith(tx, text.toLowerCase());
  // A listing takes no locks, so the agent is loaded again.
  if (candidates[0] && candidates.length === 1) return await loadAgent(tx, candidates[0]);

  const uuids = candidates.slice(0, LISTED_CANDIDATES).join(", ");
  const cause = uuids ? `Several agents match "${text}": ${uuids}` : `No agent has the name or UUID "${text}"`;
  throw new Refusal("AGENT_NOT_FOUND", cause, { next_action: "Run agent list, and give the start of one UUID." });
}
