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
export function writeCacheFile(path: string, subject: string, body: Uint8Array, { isDurable = true } = {}): void {
  try {
    replacePrivateFile(path, Buffer.concat([sealOf(subject, body), body]), { isDurable });
  } catch {
    // The next scan does the work again, which is all that a cache would save.
  }
}

/** Raise it whenever the layout or the meaning of anything stored changes. */
const FORMAT = "folders 2";
const HEADER_BYTES = 16;

/** Later scans and earlier trees share its parts, so a walk copies one before it writes to it. */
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
  seenBy: number;
  folders: ReadonlyMap<string, Folder>;
}

/** A server scans for days, in any number of worktrees. The bytes are those of the files. */
const MAX_KEPT_CACHES = 16;
const MAX_KEPT_BYTES = 12 * 2 ** 20;
/** A larger cache is kept alone, up to this size, which fits a project at the limit of entries. */
const MAX_LONE_BYTES = 40 * 2 ** 20;

interface Kept {
  root: string;
  cache: FolderCache;
  bytes: number;
  fileStamp: string;
}

/**
 * The caches that this process used last, by path, the latest last. Each is as true as its file was, since a scan checks
 * every stamp. It is dropped once the file is replaced only because the other process may have read more.
 */
const kept = new Map<string, Kept>();

function keep(path: string, latest: Kept): FolderCache {
  kept.delete(path);
  if (latest.bytes <= MAX_LONE_BYTES) kept.set(path, latest);
  let bytes = kept.values().reduce((sum, one) => sum + one.bytes, 0);
  for (const [oldPath, old] of kept) {
    if (old === latest || (kept.size <= MAX_KEPT_CACHES && bytes <= MAX_KEPT_BYTES)) break;
    kept.delete(oldPath);
    bytes -= old.bytes;
  }
  return latest.cache;
}

function stampOfFile(path: string): string {
  try {
    const { ino, size, mtime, birthtime } = Deno.statSync(path);
    return [ino, size, mtime?.getTime(), birthtime?.getTime()].join();
  } catch {
    return "";
  }
}

type StoredFolder = [prefix: string, listing: Listing, contents: string[]];

/** The stamps stay in the body, so that a cache holds on to no buffer but its own. */
function cacheOf(body: Buffer, stored: StoredFolder[]): FolderCache {
  const folders = new Map<string, Folder>();
  let offset = body.byteOffset + HEADER_BYTES;
  for (const [prefix, listing, contents] of stored) {
    const bytes = (contents.length + 1) * BYTES_PER_STAMP;
    const stamps = new Stamps(new Float64Array(body.buffer, offset, bytes / Float64Array.BYTES_PER_ELEMENT));
    folders.set(prefix, { prefix, listing, contents, stamps });
    offset += bytes;
  }
  return { seenBy: body.readDoubleLE(0), folders };
}

/** The file holds the time, the length of all stamps, the stamps, and then the rest as JSON. */
export function loadFolders(directory: string | undefined, root: string): FolderCache {
  const empty = { seenBy: Infinity, folders: new Map<string, Folder>() };
  if (!directory) return empty;
  const path = join(directory, "folders");
  const [fileStamp, known] = [stampOfFile(path), kept.get(path)];
  if (known?.root === root && known.fileStamp === fileStamp) return keep(path, known);
  kept.delete(path);
  const body = readCacheFile(path, `${FORMAT} ${root}`);
  if (!body) return empty;
  const stored: StoredFolder[] = JSON.parse(body.toString("utf8", HEADER_BYTES + body.readDoubleLE(8)));
  return keep(path, { root, cache: cacheOf(body, stored), bytes: body.length, fileStamp });
}

export function saveFolders(directory: string, root: string, folders: Folder[], seenBy: number): FolderCache {
  const stamps = folders.map(({ stamps: { rows } }) => new Uint8Array(rows.buffer, rows.byteOffset, rows.byteLength));
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeDoubleLE(seenBy, 0);
  header.writeDoubleLE(stamps.reduce((sum, { length }) => sum + length, 0), 8);
  const stored = folders.map(({ prefix, listing, contents }): StoredFolder => [prefix, listing, contents]);
  const body = Buffer.concat([header, ...stamps, Buffer.from(JSON.stringify(stored))]);
  const path = join(directory, "folders");
  // The seal shows what a crash tore, so a scan need not wait for the disk.
  writeCacheFile(path, `${FORMAT} ${root}`, body, { isDurable: false });
  return keep(path, { root, cache: cacheOf(body, stored), bytes: body.length, fileStamp: stampOfFile(path) });
}
