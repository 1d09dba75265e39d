import { Refusal } from "../../platform/refusal.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Transaction } from "../../store/store.ts";
import { type Session, sessionById, sessionByToken } from "./credentials.ts";

export const SOURCES = ["continuity_token", "client_session_id", "transport_session", "fingerprint", "new"] as const;

export interface Caller {
  session: Session;
  source: typeof SOURCES[number];
}

/** The identities that one connection has carried, by UUID. Subagents and chats share connections. */
export type ConnectionIdentities = Map<string, Session>;

export function carry(identities: ConnectionIdentities, { session }: Caller): void {
  identities.set(session.agent_id, session);
}

/** A bad proof is refused, and never falls through to a weaker one. */
export async function provenCaller(tx: Transaction, proof: Proof): Promise<Caller | undefined> {
  const { continuity_token, client_session_id } = proof;
  const byId = client_session_id ? await sessionById(tx, client_session_id) : undefined;
  if (continuity_token) return { session: await sessionByToken(tx, continuity_token), source: "continuity_token" };
  return byId && { session: byId, source: "client_session_id" };
}

export function boundCaller(identities: ConnectionIdentities): Caller | undefined {
  const [session] = identities.values();
  return session && identities.size === 1 ? { session, source: "transport_session" } : undefined;
}

export async function resolveCaller(
  tx: Transaction,
  proof: Proof,
  identities: ConnectionIdentities,
): Promise<Caller | undefined> {
  const proven = await provenCaller(tx, proof);
  if (proven) carry(identities, proven);
  return proven ?? boundCaller(identities);
}

export function identityRequired(identities: ConnectionIdentities): Refusal {
  const cause = identities.size > 1
    ? `has carried ${identities.size} identities, and the call names none`
    : "has no identity";
  return new Refusal("IDENTITY_REQUIRED", `This connection ${cause}`);
}
