import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

/**
 * The same digest as `sha256` in digest.ts, for a name or a small file. It is slower by the byte, but Deno takes
 * longer to load node:crypto than an idle hook takes for all else.
 */
export function smallSha256(data: string | Uint8Array): string {
  return bytesToHex(sha256(typeof data === "string" ? new TextEncoder().encode(data) : data));
}
