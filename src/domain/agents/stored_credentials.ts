import { randomBytes } from "node:crypto";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import type { Assurance, Credential } from "./credential.ts";
import { isSigned, parseToken } from "./tokens.ts";

async function findCredential(tx: Transaction, agent_id: string, assurance: string): Promise<Credential | undefined> {
  return await tx.db.selectFrom("sessions").selectAll().where("agent_id", "=", agent_id)
    .where("assurance", "=", assurance as Assurance).executeTakeFirst();
}

/** An agent has one credential of each assurance, so a weak caller never learns the strong proof. */
export async function credentialOf(tx: Transaction, agent_id: string, assurance: Assurance): Promise<Credential> {
  const existing = await findCredential(tx, agent_id, assurance);
  if (existing) return existing;
  const secret = (): string => randomBytes(16).toString("hex");
  const credential = { id: `session-${secret()}`, agent_id, assurance, token_key: secret() + secret() };
  await tx.db.insertInto("sessions").values(credential).execute();
  return credential;
}

export async function findCredentialById(tx: Transaction, id: string): Promise<Credential | undefined> {
  return await tx.db.selectFrom("sessions").selectAll().where("id", "=", id).executeTakeFirst();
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
