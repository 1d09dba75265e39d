import { randomBytes } from "node:crypto";
import { Refusal } from "../../platform/refusal.ts";
import { eachRow } from "../../store/rows.ts";
import type { Transaction } from "../../store/store.ts";
import type { Assurance, Credential } from "./credential.ts";
import { isSigned, parseToken } from "./tokens.ts";

const ID_PREFIX = "session-";

async function findCredential(tx: Transaction, agent_id: string, assurance: string): Promise<Credential | undefined> {
  return await tx.db.selectFrom("sessions").selectAll().where("agent_id", "=", agent_id)
    .where("assurance", "=", assurance as Assurance).executeTakeFirst();
}

/** An agent has one credential of each assurance, so a weak caller never learns the strong proof. */
export async function credentialOf(tx: Transaction, agent_id: string, assurance: Assurance): Promise<Credential> {
  const existing = await findCredential(tx, agent_id, assurance);
  if (existing) return existing;
  const secret = (): string => randomBytes(16).toString("hex");
  const credential = { id: ID_PREFIX + secret(), agent_id, assurance, token_key: secret() + secret() };
  await tx.db.insertInto("sessions").values(credential).execute();
  return credential;
}

export async function findCredentialById(tx: Transaction, id: string): Promise<Credential | undefined> {
  return await tx.db.selectFrom("sessions").selectAll().where("id", "=", id).executeTakeFirst();
}

/** Those of `starts` with which a session ID of this workspace begins. */
export async function issuedAmong(tx: Transaction, starts: string[]): Promise<Set<string>> {
  const issued = new Set<string>();
  for (const start of starts) {
    const next = await tx.db.selectFrom("sessions").select("id").where("id", ">=", start).orderBy("id").limit(1)
      .executeTakeFirst();
    if (next?.id.startsWith(start)) issued.add(start);
  }
  return issued;
}

export async function credentialById(tx: Transaction, id: string): Promise<Credential> {
  const credential = await findCredentialById(tx, id);
  if (credential) return credential;
  throw new Refusal("IDENTITY_PROOF_INVALID", "This workspace never issued that client_session_id");
}

export async function credentialByToken(tx: Transaction, text: string): Promise<Credential> {
  const token = parseToken(text);
  const credential = token && await findCredential(tx, token.agent_id, token.assurance);
  if (!token || !credential || !isSigned(text, credential, token.expires_at)) {
    throw new Refusal("IDENTITY_PROOF_INVALID", "This workspace never issued that continuity_token");
  }
  if (token.expires_at <= await tx.now()) {
    throw new Refusal("IDENTITY_PROOF_INVALID", "The continuity_token has expired");
  }
  return credential;
}

/** The credentials that someone who has read this text could use. */
export async function credentialsExposedBy(tx: Transaction, text: string): Promise<Credential[]> {
  const token = parseToken(text);
  const exposed: Credential[] = [];
  for await (const credential of eachRow(tx, "sessions")) {
    const signedIt = token?.agent_id === credential.agent_id && isSigned(text, credential, token.expires_at);
    if (signedIt || text.includes(credential.id.slice(ID_PREFIX.length))) exposed.push(credential);
  }
  return exposed;
}

/** Its agent stays. A host session's hook gives it a new credential at its next call. */
export async function revokeCredential(tx: Transaction, { id }: Credential): Promise<void> {
  await tx.db.deleteFrom("sessions").where("id", "=", id).execute();
}
