import { join, sep } from "node:path";
import { sha256 } from "../../platform/digest.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { loadFolders, saveFolders } from "./cache.ts";
import { Scope } from "./scope.ts";
import { Clock } from "./stamps.ts";
import { ScannedTree, type Tree } from "./tree.ts";
import { Deadline, shown, TreeChanging, TreeUnknown } from "./unknown.ts";
import { Walk } from "./walk.ts";

export type { Tree };
export { TreeUnknown };

const MAX_ATTEMPTS = 3;

export interface ScanOptions {
  /**
   * Private, and for this root alone. It may not exist yet. Inside the root, it must lie in `.packr`. Without one,
   * every file is read and nothing is written.
   */
  cacheDirectory?: string;
  /** Patterns as in .gitignore, for files that do not count even if they are tracked: the reports. */
  leaveOut: string[];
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

function scanOnce(folder: string, { cacheDirectory, leaveOut }: ScanOptions, deadline: Deadline): Tree {
  const { root, above } = locate(folder);
  const { savedAt, folders: cached } = loadFolders(cacheDirectory, root);
  const walk = new Walk({
    root,
    cached,
    leftOut: { key: sha256(JSON.stringify(leaveOut)).slice(0, 16), rules: rulesOf(leaveOut) },
    clock: new Clock(cacheDirectory, savedAt),
    deadline,
  });
  try {
    walk.run(above);
  } catch (error) {
    // The folders that were not reached keep what was known of them, so that the next scan gets further.
    for (const reached of walk.folders) cached.set(reached.prefix, reached);
    if (cacheDirectory && walk.hasNews) saveFolders(cacheDirectory, root, [...cached.values()]);
    throw error;
  }
  if (cacheDirectory && walk.hasNews) saveFolders(cacheDirectory, root, walk.folders);
  return new ScannedTree(walk.folders, cacheDirectory);
}

/** The project's files as they are now: all that Git would not ignore. Throws `TreeUnknown` rather than guess. */
export function scanTree(root: string, options: ScanOptions): Tree {
  const deadline = new Deadline();
  for (let attempt = 1;; attempt++) {
    try {
      return scanOnce(root, options, deadline);
    } catch (error) {
      if (!(error instanceof TreeChanging) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
