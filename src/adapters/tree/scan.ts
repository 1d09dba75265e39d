import { join, sep } from "node:path";
import type { Deadline } from "../../platform/clock.ts";
import { sha256 } from "../../platform/digest.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { checkoutOf } from "../../platform/repository.ts";
import { type Folder, loadFolders, saveFolders } from "./cache.ts";
import { gitStampOf } from "./git_stamp.ts";
import { Scope } from "./scope.ts";
import { Clock } from "./stamps.ts";
import { digestsOf, ScannedTree, type Tree, type TreeFile } from "./tree.ts";
import { failureAt, ScanTime, shown, TreeChanging, TreeUnknown } from "./unknown.ts";
import { Walk } from "./walk.ts";

export type { Tree, TreeFile };
export { TreeUnknown };

const MAX_ATTEMPTS = 3;

/** A folder, and what of it does not count. */
export interface ScanScope extends Pick<ScanOptions, "leaveOut"> {
  folder: string;
}

export interface ScanOptions {
  /**
   * Private, and for this root alone. A scan never makes it. Inside the root, it must lie in `.packr`. Without one,
   * every file is read and nothing is written.
   */
  cacheDirectory?: string;
  /** Patterns as in .gitignore, for files that do not count even if they are tracked: the reports. */
  leaveOut: string[];
  /** The scan gives up by then, or when its own time is up if that is earlier. */
  deadline?: Deadline;
  /** It has no time of its own. Without a cache, trying again would get no further. */
  isUnhurried?: boolean;
}

function locate(folder: string): { root: string; above: Scope } {
  try {
    const real = Deno.realPathSync(folder);
    return { root: join(real, sep), above: Scope.above(real) };
  } catch (error) {
    if (error instanceof TreeUnknown) throw error;
    throw new TreeUnknown(
      `${shown(folder)} or its Git directory cannot be read (${(error as Error).name}). See that both exist.`,
    );
  }
}

function gitStampAt(root: string): string {
  try {
    const checkout = checkoutOf(root);
    return checkout ? gitStampOf(checkout) : "";
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) throw failureAt(".git", error);
    throw new TreeUnknown(
      `Git's logs for ${shown(root)} cannot be read (${(error as Error).name}). Make them readable.`,
    );
  }
}

function scanOnce(folder: string, { cacheDirectory, leaveOut }: ScanOptions, time: ScanTime): Tree {
  const { root, above } = locate(folder);
  const cache = loadFolders(cacheDirectory, root);
  const walk = new Walk({
    root,
    cached: cache.folders,
    leftOut: { key: sha256(JSON.stringify(leaveOut)).slice(0, 16), rules: rulesOf(leaveOut) },
    clock: new Clock(cacheDirectory, cache.seenBy),
    time,
  });
  // The time stands while no stamp is new, so that stamps on another device settle however fast scans follow each other.
  const saved = (folders: Folder[]) =>
    cacheDirectory && walk.hasNews
      ? saveFolders(cacheDirectory, root, folders, walk.hasNewStamps ? Date.now() : cache.seenBy)
      : cache;
  try {
    walk.run(above);
  } catch (error) {
    // The folders that were not reached keep what was known of them, so that the next scan gets further.
    const known = new Map(cache.folders);
    for (const reached of walk.folders) known.set(reached.prefix, reached);
    saved([...known.values()]);
    throw error;
  }
  const digests = digestsOf(walk, saved(walk.folders));
  // Git's stamp is read last, so that it also shows what Git did during the walk.
  return new ScannedTree(walk, gitStampAt(root), cacheDirectory, digests);
}

/** The project's files as they are now: all that Git would not ignore. Throws `TreeUnknown` rather than guess. */
export function scanTree(root: string, options: ScanOptions): Tree {
  const time = new ScanTime(options.deadline, options.isUnhurried);
  for (let attempt = 1;; attempt++) {
    try {
      return scanOnce(root, options, time);
    } catch (error) {
      if (!(error instanceof TreeChanging) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** The top of the checkout that has this folder among its own. Undefined for the top itself, or an ignored folder. */
export function checkoutAround(root: string): string | undefined {
  const top = checkoutOf(root)?.root;
  try {
    return top === undefined || top === root || Scope.above(root).isApart ? undefined : top;
  } catch (error) {
    // The scan of it meets the same fault, and reports it.
    if (error instanceof TreeUnknown) return top;
    throw error;
  }
}
