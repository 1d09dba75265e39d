import { randomBytes } from "node:crypto";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { isSigned, parseToken } from "./tokens.ts";

export type Assurance = "strong" | "weak";

/** Credentials lie outside the streams, so that no export or report can hold one. */
export interface Session {
  id: string;
  agent_id: string;
  assurance: Assurance;
  token_key: string;
}

async function findSession(tx: Transaction, agent_id: string, assurance: string): Promise<Session | undefined> {
  return await tx.db.selectFrom("sessions").selectAll().where("agent_id", "=", agent_id)
    .where("assurance", "=", assurance as Assurance).executeTakeFirst();
}

/** An agent has one session of each assurance, so a weak caller never learns the strong proof. */
export async function sessionOf(tx: Transaction, agent_id: string, assurance: Assurance): Promise<Session> {
  const existing = await findSession(tx, agent_id, assurance);
  if (existing) return existing;
  const secret = (): string => randomBytes(16).toString("hex");
  const session = { id: `session-${secret()}`, agent_id, assurance, token_key: secret() + secret() };
  await tx.db.insertInto("sessions").values(session).execute();
  return session;
}

export async function sessionById(tx: Transaction, id: string): Promise<Session> {
  const session = await tx.db.selectFrom("sessions").selectAll().where("id", "=", id).executeTakeFirst();
  if (session) return session;
  throw new Refusal("IDENTITY_PROOF_INVALID", "This workspace never issued that client_session_id");
}

export async function sessionByToken(tx: Transaction, text: string): Promise<Session> {
  const token = parseToken(text);
  const session = token && await findSession(tx, token.agent_id, token.assurance);
  if (!token || !session || !isSigned(text, session, token.expires_at)) {
    throw new Refusal("IDENTITY_PROOF_INVALID", "This workspace never issued that continuity_token");
  }
  if (token.expires_at <= await tx.now()) {
    throw new Refusal("IDENTITY_PROOF_INVALID", "The continuity_token has expired");
  }
  return session;
}
