import type { Setup } from "../../config/setup.ts";
import { type ConnectionIdentities, resolveCaller } from "../../domain/agents/callers.ts";
import { tiesAmong } from "../../domain/agents/profile.ts";
import type { Actor, Voice } from "../../domain/missions/events.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import { type Agent, agentStreams, peekAgent } from "./agent_stream.ts";

/** One client's connection to one workspace. */
export interface Connection {
  /** Random, and no secret. Receipts that came by the worker's own connection are told by it. */
  id: string;
  setup: Setup;
  identities: ConnectionIdentities;
}

const LATEST_COMPANY = 8;

/** The agents that a connection has carried: its first, which all that it created are tied to, and its latest. */
export function companyOf(tx: Transaction, identities: ConnectionIdentities, except?: string): Promise<Agent[]> {
  const uuids = [...identities.keys()].filter((uuid) => uuid !== except);
  return loadStreams(tx, agentStreams, [...new Set([...uuids.slice(0, 1), ...uuids.slice(-LATEST_COMPANY)])]);
}

/** The caller's agent is for reading only: ancestry and ties never change, so reading them takes no lock. */
async function callerOf(
  tx: Transaction,
  proof: Proof,
  { identities }: Connection,
): Promise<{ actor?: Actor; agent?: Agent }> {
  const caller = await resolveCaller(tx, proof, identities);
  if (!caller) return {};
  const { agent_id: uuid, assurance } = caller.credential;
  const agent = await peekAgent(tx, uuid);
  return { agent, actor: { uuid, ancestors: agent?.state.ancestors ?? [], weak: assurance === "weak" || undefined } };
}

/** Who makes a call of the missions or adapter groups. Undefined for an anonymous caller. */
export async function actorOf(tx: Transaction, proof: Proof, connection: Connection): Promise<Actor | undefined> {
  return (await callerOf(tx, proof, connection)).actor;
}

/** Who makes a call, with all that they are not independent of. */
export async function speakerOf(
  tx: Transaction,
  proof: Proof,
  connection: Connection,
): Promise<{ voice: Voice; agent?: Agent }> {
  const { actor, agent } = await callerOf(tx, proof, connection);
  const company = await companyOf(tx, connection.identities, actor?.uuid);
  return { agent, voice: { actor, ties: [connection.id, ...tiesAmong(agent ? [agent, ...company] : company)] } };
}
