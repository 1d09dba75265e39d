import { createHash } from "node:crypto";
import { statIfPresent } from "../../platform/files.ts";
import { replacePrivateFile } from "../../platform/private_files.ts";

const SEAL_BYTES = 32;
const MAX_CACHE_BYTES = 256 * 2 ** 20;

function sealOf(subject: string, body: Uint8Array): Buffer {
  return createHash("sha256").update(`${subject}\0`).update(body).digest();
}

/** What was saved about this very subject. A file that is missing, damaged or about another gives nothing. */
export function readCacheFile(path: string, subject: string): Buffer | undefined {
  try {
    const info = statIfPresent(path);
    if (!info?.isFile || info.size > MAX_CACHE_BYTES) return undefined;
    const { buffer, byteOffset, length } = Deno.readFileSync(path);
    const bytes = Buffer.from(buffer, byteOffset, length);
    const body = bytes.subarray(SEAL_BYTES);
    return sealOf(subject, body).equals(bytes.subarray(0, SEAL_BYTES)) ? body : undefined;
  } catch {
    return undefined;
  }
}

/** Of several scans at once the last wins, and what any of them saves is true. */
export function writeCacheFile(path: string, subject: string, body: Uint8Array): void {
  try {
    replacePrivateFile(path, Buffer.concat([sealOf(subject, body), body]));
  } catch {
    // The next scan does the work again, which is all that a cache would save.
  }
}
