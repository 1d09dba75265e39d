import type { Ignore } from "ignore";
import { sha256 } from "../../platform/digest.ts";
import type { Scope } from "./scope.ts";
import { type ScanTime, shown, TreeUnknown } from "./unknown.ts";

export const NEVER_COUNTED = new Set([".git", ".hg", ".jj", ".packr"]);

/** The caller's own patterns, relative to the root, and a key that differs whenever they do. */
export interface LeftOut {
  key: string;
  rules: Ignore;
}

/** The entries that change which rules hold in a folder. */
export interface Landmarks {
  hasGit: boolean;
  hasIgnoreFile: boolean;
}

/** The entries of one folder that count, in a fixed order, and what that choice rested on. */
export interface Listing extends Landmarks {
  files: string[];
  folders: string[];
  /** Of all names, ignored ones too. */
  namesDigest: string;
  rulesKey: string;
  /** Empty if no rule matched, so that it does not matter what is tracked. */
  indexKey: string;
}

export function landmarksOf(entries: Deno.DirEntry[]): Landmarks {
  return {
    hasGit: entries.some(({ name }) => name === ".git"),
    hasIgnoreFile: entries.some(({ name, isFile }) => isFile && name === ".gitignore"),
  };
}

/** For a folder whose entries are known to be the same. */
export function stillHolds({ rulesKey, indexKey }: Listing, scope: Scope, leftOut: LeftOut): boolean {
  return rulesKey === scope.key + leftOut.key && (!indexKey || indexKey === scope.indexKey);
}

export interface ListingRequest {
  /** The real path of the folder, ending in a separator. */
  real: string;
  prefix: string;
  /** Whether the caller leaves out the entry of this name. A folder's name ends in a slash. */
  isLeftOut: (name: string) => boolean;
  scope: Scope;
  leftOut: LeftOut;
  time: ScanTime;
}

/** The runtime puts U+FFFD for bytes that are not UTF-8. That name then leads nowhere, or to another entry. */
function isGarbled(folder: string, name: string, entries: Deno.DirEntry[]): boolean {
  if (!name.includes("\uFFFD")) return false;
  try {
    Deno.lstatSync(folder + name);
  } catch {
    return true;
  }
  return entries.filter((entry) => entry.name === name).length > 1;
}

/** Pipes, sockets and devices are passed over: opening one may never end. */
export function listingOf(entries: Deno.DirEntry[], request: ListingRequest): Listing {
  const { real, prefix, isLeftOut, scope, leftOut, time } = request;
  const files: string[] = [];
  const folders: string[] = [];
  let indexKey = "";
  for (const { name, isDirectory, isFile, isSymlink } of entries) {
    time.check(prefix);
    const spelled = isDirectory ? `${name}/` : name;
    if (NEVER_COUNTED.has(name) || !(isDirectory || isFile || isSymlink) || isLeftOut(spelled)) continue;
    if (scope.ignores(spelled)) {
      indexKey = scope.indexKey;
      if (!scope.tracks(name)) continue;
    }
    if (isGarbled(real, name, entries)) {
      throw new TreeUnknown(`The name of ${shown(prefix + name)} is not UTF-8. Rename it, or list it in .gitignore.`);
    }
    (isDirectory ? folders : files).push(name);
  }
  const namesDigest = sha256(entries.map(({ name }) => name).sort().join("/")).slice(0, 16);
  return {
    ...landmarksOf(entries),
    files: files.sort(),
    folders: folders.sort(),
    namesDigest,
    rulesKey: scope.key + leftOut.key,
    indexKey,
  };
}
