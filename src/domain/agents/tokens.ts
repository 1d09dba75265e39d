import { hmacSha256, sameSecret } from "../../platform/digest.ts";
import type { Session } from "./credentials.ts";

const TOKEN_SECONDS = 30 * 24 * 3600;

function signed({ agent_id, assurance, token_key }: Session, expiresAt: number): string {
  const claims = `v1.${agent_id}.${assurance}.${expiresAt}`;
  return `${claims}.${hmacSha256(token_key, claims)}`;
}

export function tokenFor(session: Session, now: number): string {
  return signed(session, Math.floor(now) + TOKEN_SECONDS);
}

export function parseToken(text: string): { agent_id: string; assurance: string; expires_at: number } | undefined {
  const [, agent_id, assurance, expiry] = text.split(".");
  return agent_id && assurance ? { agent_id, assurance, expires_at: Number(expiry) } : undefined;
}

export function isSigned(text: string, session: Session, expiresAt: number): boolean {
  return sameSecret(text, signed(session, expiresAt));
}
