// What one scan saves for the next.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { statIfPresent } from "../../platform/files.ts";
import { replacePrivateFile } from "../../platform/private_files.ts";
import type { Listing } from "./listing.ts";
import { BYTES_PER_STAMP, Stamps } from "./stamps.ts";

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

/** Raise it whenever the layout or the meaning of anything stored changes. */
const FORMAT = "folders 2";
const HEADER_BYTES = 16;

export interface Folder {
  /** Relative to the root: empty, or ending in a slash. */
  prefix: string;
  listing: Listing;
  /** The digest of each file of the listing; empty for one that is still to be read. */
  contents: string[];
  /** A row for each file of the listing, then one for the folder itself. */
  stamps: Stamps;
}

export interface FolderCache {
  /** Every stamp was seen before this time. */
  savedAt: number;
  folders: Map<string, Folder>;
}

/** The file holds the time, the length of all stamps, the stamps, and then the rest as JSON. */
export function loadFolders(directory: string | undefined, root: string): FolderCache {
  const folders = new Map<string, Folder>();
  const body = directory && readCacheFile(join(directory, "folders"), `${FORMAT} ${root}`);
  if (!body) return { savedAt: Infinity, folders };
  const stored: [string, Listing, string[]][] = JSON.parse(body.toString("utf8", HEADER_BYTES + body.readDoubleLE(8)));
  let offset = body.byteOffset + HEADER_BYTES;
  for (const [prefix, listing, contents] of stored) {
    const bytes = (contents.length + 1) * BYTES_PER_STAMP;
    const stamps = new Stamps(new Float64Array(body.buffer, offset, bytes / Float64Array.BYTES_PER_ELEMENT));
    folders.set(prefix, { prefix, listing, contents, stamps });
    offset += bytes;
  }
  return { savedAt: body.readDoubleLE(0), folders };
}

export function saveFolders(directory: string, root: string, folders: Folder[]): void {
  const stamps = folders.map(({ stamps: { rows } }) => new Uint8Array(rows.buffer, rows.byteOffset, rows.byteLength));
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeDoubleLE(Date.now(), 0);
  header.writeDoubleLE(stamps.reduce((sum, { length }) => sum + length, 0), 8);
  const rest = Buffer.from(JSON.stringify(folders.map(({ prefix, listing, contents }) => [prefix, listing, contents])));
  writeCacheFile(join(directory, "folders"), `${FORMAT} ${root}`, Buffer.concat([header, ...stamps, rest]));
}
