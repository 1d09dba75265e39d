import type { Setup } from "../../config/setup.ts";
import { type ConnectionIdentities, resolveCaller } from "../../domain/agents/callers.ts";
import type { Actor } from "../../domain/missions/events.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Transaction } from "../../store/store.ts";
import { peekAgent } from "./agent_stream.ts";

/** One client's connection to one workspace. */
export interface Connection {
  setup: Setup;
  identities: ConnectionIdentities;
}

/** Who makes a call of the missions or adapter groups. Undefined for an anonymous caller. */
export async function actorOf(tx: Transaction, proof: Proof, { identities }: Connection): Promise<Actor | undefined> {
  const caller = await resolveCaller(tx, proof, identities);
  if (!caller) return undefined;
  const { agent_id, assurance } = caller.credential;
  // Ancestry never changes, so reading it takes no lock.
  const agent = await peekAgent(tx, agent_id);
  return { uuid: agent_id, ancestors: agent?.state.ancestors ?? [], weak: assurance === "weak" || undefined };
}
