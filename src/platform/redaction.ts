/** A session ID or a continuity token, whole or cut short. */
const PROOF = /session-[0-9a-f]{16,}|v1\.[0-9a-f-]{36}\.(?:strong|weak)\.[\w.-]*/g;

/** The journal holds no proof of identity, unless an agent pasted its own into something that it wrote. */
export function withoutProofs(text: string): string {
  return text.replace(PROOF, "[proof withheld]");
}
