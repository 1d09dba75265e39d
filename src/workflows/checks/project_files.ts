// A project's files as its checks see them. Each project is read at most once for one event or call.
import { join, posix, relative, sep } from "node:path";
import { checkoutAround, scanTree, type Tree, TreeUnknown } from "../../adapters/tree/scan.ts";
import type { Check, Project } from "../../config/rules.ts";
import { Deadline } from "../../platform/clock.ts";
import { projectCaches } from "../../config/state_directory.ts";

/** The files, or why they cannot be known. */
export type Scan = { tree: Tree; cause?: undefined } | { tree?: undefined; cause: string };

/** A pattern for this one path. A `*` stays a wildcard, as it is in a report's name. */
function patternOf(path: string): string {
  return posix.join("/", path).replace(/[[\]?\\]/g, "\\$&");
}

export class ProjectFiles {
  readonly #scans = new Map<string, Scan>();

  constructor(readonly workspace: string, readonly deadline: Deadline = new Deadline(Infinity)) {}

  #scan(root: string, cache: string, folder: string, leaveOut: string[]): Scan {
    const caches = projectCaches(this.workspace, root);
    const cacheDirectory = join(caches.path, cache);
    let scan = this.#scans.get(cacheDirectory);
    try {
      const options = {
        leaveOut,
        deadline: this.deadline,
        cacheDirectory: caches.isWritable ? cacheDirectory : undefined,
      };
      scan ??= { tree: scanTree(folder, options) };
    } catch (error) {
      if (!(error instanceof TreeUnknown)) throw error;
      scan = { cause: error.message };
    }
    this.#scans.set(cacheDirectory, scan);
    return scan;
  }

  of({ root, rules }: Project): Scan {
    return this.#scan(root, "tree", root, rules.checks.flatMap(({ report }) => report ? [patternOf(report)] : []));
  }

  /**
   * The rest of the checkout, for a project in one of its folders. A check that does not say which files it depends on
   * may depend on these, as on a sibling package. Undefined for any other check.
   */
  outside({ root }: Project, { files }: Check): Scan | undefined {
    const top = files ? undefined : checkoutAround(root);
    if (top === undefined) return undefined;
    return this.#scan(root, "outside", top, [`${patternOf(relative(top, root).replaceAll(sep, "/"))}/`]);
  }
}
