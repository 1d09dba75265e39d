import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { canonicalJson } from "./json.ts";

export { canonicalJson };

const HASH_CHUNK_BYTES = 1 << 20;

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** Streams the file, because the executable is larger than the program's whole memory budget. */
export function sha256OfFile(path: string): string {
  using file = Deno.openSync(path);
  const hash = createHash("sha256");
  const chunk = new Uint8Array(HASH_CHUNK_BYTES);
  for (let size = file.readSync(chunk); size !== null; size = file.readSync(chunk)) {
    hash.update(chunk.subarray(0, size));
  }
  return hash.digest("hex");
}

export function digestOfJson(value: unknown): string {
  return sha256(canonicalJson(value));
}

export function hmacSha256(key: string, text: string): string {
  return createHmac("sha256", key).update(text).digest("base64url");
}

/** Takes the same time wherever the two differ. They are hashed first, because the comparison needs equal lengths. */
export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(createHash("sha256").update(a).digest(), createHash("sha256").update(b).digest());
}
