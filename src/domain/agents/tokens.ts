import { hmacSha256, sameSecret } from "../../platform/digest.ts";
import type { Credential } from "./credential.ts";

const TOKEN_SECONDS = 30 * 24 * 3600;

function signed({ agent_id, assurance, token_key }: Credential, expiresAt: number): string {
  const claims = `v1.${agent_id}.${assurance}.${expiresAt}`;
  return `${claims}.${hmacSha256(token_key, claims)}`;
}

export function tokenFor(credential: Credential, now: number): string {
  return signed(credential, Math.floor(now) + TOKEN_SECONDS);
}

export function parseToken(text: string): { agent_id: string; assurance: string; expires_at: number } | undefined {
  const [, agent_id, assurance, expiry] = text.split(".");
  return agent_id && assurance ? { agent_id, assurance, expires_at: Number(expiry) } : undefined;
}

export function isSigned(text: string, credential: Credential, expiresAt: number): boolean {
  return sameSecret(text, signed(credential, expiresAt));
}
