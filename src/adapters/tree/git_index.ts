import { join } from "node:path";
import { sha256 } from "../../platform/digest.ts";
import { statIfPresent } from "../../platform/files.ts";
import type { Checkout } from "../../platform/repository.ts";
import { shown, TreeUnknown } from "./unknown.ts";

const MAX_GIT_FILE_BYTES = 64 * 2 ** 20;
const HEADER_BYTES = 12;
/** An entry starts with its times, device, inode, mode, owner, group and size. */
const STAT_BYTES = 40;
export const HAS_MORE_FLAGS = 0x4000;

/** One of Git's own files, such as an index or a .gitignore. If there is none, it is empty. */
export function readGitFile(path: string): Buffer {
  try {
    const info = statIfPresent(path);
    if (!info?.isFile) return Buffer.alloc(0);
    if (info.size <= MAX_GIT_FILE_BYTES) {
      const { buffer, byteOffset, length } = Deno.readFileSync(path);
      return Buffer.from(buffer, byteOffset, length);
    }
  } catch (error) {
    throw new TreeUnknown(`${shown(path)} cannot be read (${(error as Error).name}). Make it readable.`);
  }
  throw new TreeUnknown(`${shown(path)} is over the limit of 64 MiB. Checks cannot be used in so large a repository.`);
}

/** For a file that Git too goes on without, if it may not read it. */
export function optionalGitText(path: string): string {
  try {
    return readGitFile(path).toString();
  } catch (error) {
    if (error instanceof TreeUnknown) return "";
    throw error;
  }
}

/** A file, a link or a submodule, as a commit or an index has it. */
export interface GitEntry {
  id: string;
  mode: number;
  /** The working file as it was when Git last found that it matches. */
  seen?: { size: number; modifiedAtMs: number };
  /** A sparse checkout leaves it out. */
  isNotCheckedOut?: boolean;
}

export interface ParsedIndex {
  /** One character for each byte, since version 4 shortens a path by bytes. */
  paths: string[];
  /** Where the entry of each path starts. */
  starts: number[];
  /** For a split index: the file that holds the other entries, and where this one says which of them it changes. */
  shared?: { name: string; bitmapsAt: number };
}

/** Throws on anything that is not laid out as gitformat-index(5) says. */
export function parseIndex(bytes: Buffer, hashBytes: number): ParsedIndex {
  const text = bytes.toString("latin1");
  const version = bytes.readUInt32BE(4);
  if (!text.startsWith("DIRC") || version < 2 || version > 4) throw new RangeError("Not a known index");
  const parsed: ParsedIndex = { paths: [], starts: [] };
  let at = HEADER_BYTES;
  let path = "";
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const start = at;
    at += STAT_BYTES + hashBytes;
    at += bytes.readUInt16BE(at) & HAS_MORE_FLAGS ? 4 : 2;
    let dropped = path.length;
    if (version === 4) {
      dropped = bytes.readUInt8(at) & 0x7f;
      while (bytes.readUInt8(at++) & 0x80) dropped = (dropped + 1) * 0x80 + (bytes.readUInt8(at) & 0x7f);
    }
    const end = text.indexOf("\0", at);
    if (end < 0 || dropped > path.length) throw new RangeError("A path is cut short");
    path = path.slice(0, path.length - dropped) + text.slice(at, end);
    parsed.paths.push(path);
    parsed.starts.push(start);
    at = version === 4 ? end + 1 : start + ((end - start + 8) & ~7);
  }
  for (; at < bytes.length - hashBytes; at += 8 + bytes.readUInt32BE(at + 4)) {
    const base = text.startsWith("link", at) ? bytes.toString("hex", at + 8, at + 8 + hashBytes) : "";
    if (/[^0]/.test(base)) parsed.shared = { name: `sharedindex.${base}`, bitmapsAt: at + 8 + hashBytes };
  }
  if (at !== bytes.length - hashBytes) throw new RangeError("The index is cut short");
  return parsed;
}

export function idBytesOf({ commonDirectory }: Checkout): number {
  return /^\s*objectformat\s*=\s*"?sha256/im.test(readGitFile(join(commonDirectory, "config")).toString()) ? 32 : 20;
}

export function unlessDamaged<Result>({ root }: Checkout, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new TreeUnknown(
      `Git's index in ${shown(root)} is damaged, or not of version 2 to 4. See what \`git status\` says there.`,
    );
  }
}

/** What a checkout tracks. The index is read only when asked, and parsed only when asked about a path. */
export class GitIndex {
  #bytes?: Buffer;
  #key?: string;
  #tracked?: Set<string>;

  constructor(private readonly checkout: Checkout) {}

  /** Differs whenever an answer of `tracks` may. */
  get key(): string {
    return this.#key ??= sha256(this.#read());
  }

  /** Whether it holds this file or submodule, or anything in this folder. The path has no slash at its end. */
  tracks(path: string): boolean {
    const tracked = this.#tracked ??= this.#pathsAndFolders();
    // On macOS, Git composes the accents that the file system may keep apart.
    return [path, path.normalize()].some((spelling) => tracked.has(spelling));
  }

  #read(): Buffer {
    return this.#bytes ??= readGitFile(join(this.checkout.gitDirectory, "index"));
  }

  #pathsAndFolders(): Set<string> {
    const tracked = new Set<string>();
    for (const raw of this.#paths()) {
      let path = /[\x80-\xff]/.test(raw) ? Buffer.from(raw, "latin1").toString() : raw;
      for (; path && !tracked.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf("/")))) tracked.add(path);
    }
    return tracked;
  }

  #paths(): string[] {
    if (this.#read().length === 0) return [];
    const hashBytes = idBytesOf(this.checkout);
    return unlessDamaged(this.checkout, () => {
      const { paths, shared } = parseIndex(this.#read(), hashBytes);
      if (!shared) return paths;
      return paths.concat(parseIndex(readGitFile(join(this.checkout.gitDirectory, shared.name)), hashBytes).paths);
    });
  }
}
