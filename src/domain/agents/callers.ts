import { Refusal } from "../../platform/refusal.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Transaction } from "../../store/store.ts";
import type { Credential } from "./credential.ts";
import { credentialById, credentialByToken, findCredentialById } from "./stored_credentials.ts";

/** How a caller can be recognised, strongest first. */
export const SOURCES = [
  "continuity_token",
  "client_session_id",
  "host_session",
  "transport_session",
  "fingerprint",
  "new",
] as const;

export interface Caller {
  credential: Credential;
  source: typeof SOURCES[number];
}

/** The identities that one connection has carried, by UUID. Subagents and chats share connections. */
export type ConnectionIdentities = Map<string, Credential>;

export function remember(identities: ConnectionIdentities, { credential }: Caller): void {
  identities.set(credential.agent_id, credential);
}

/** Marks a `client_session_id` that was added for a host session, and that the model never sent. */
const HOST_SESSION_MARK = "host:";

export function hostSessionProof({ id }: Credential): string {
  return HOST_SESSION_MARK + id;
}

/** An ID that is unknown here is passed over: the hooks may serve another workspace, which is no fault of the model. */
async function hostSessionCaller(tx: Transaction, proof: string): Promise<Caller | undefined> {
  const credential = await findCredentialById(tx, proof.slice(HOST_SESSION_MARK.length));
  return credential && { credential, source: "host_session" };
}

/** A bad proof is refused, and never falls through to a weaker one. */
export async function provenCaller(tx: Transaction, proof: Proof): Promise<Caller | undefined> {
  const { continuity_token, client_session_id } = proof;
  if (client_session_id?.startsWith(HOST_SESSION_MARK) && !continuity_token) {
    return await hostSessionCaller(tx, client_session_id);
  }
  // Looked up even beside a token, so that a bad ID is refused too.
  const byId = client_session_id ? await credentialById(tx, client_session_id) : undefined;
  if (continuity_token) {
    return { credential: await credentialByToken(tx, continuity_token), source: "continuity_token" };
  }
  return byId && { credential: byId, source: "client_session_id" };
}

/** The one identity of a connection. With two or more, a call that has no proof could be from any of them. */
export function boundCaller(identities: ConnectionIdentities): Caller | undefined {
  const [credential] = identities.values();
  return credential && identities.size === 1 ? { credential, source: "transport_session" } : undefined;
}

export async function resolveCaller(
  tx: Transaction,
  proof: Proof,
  identities: ConnectionIdentities,
): Promise<Caller | undefined> {
  const proven = await provenCaller(tx, proof);
  if (proven) remember(identities, proven);
  return proven ?? boundCaller(identities);
}

export function identityRequired(identities: ConnectionIdentities): Refusal {
  const cause = identities.size > 1
    ? `has carried ${identities.size} identities, and the call names none`
    : "has no identity";
  return new Refusal("IDENTITY_REQUIRED", `This connection ${cause}`);
}
