// A project's files as its checks see them. Each project is read at most once for one event or call.
import { posix, relative, sep } from "node:path";
import {
  checkoutAround,
  type ScanOptions,
  type ScanScope,
  scanTree,
  type Tree,
  TreeUnknown,
} from "../../adapters/tree/scan.ts";
import type { Check, Project } from "../../config/rules.ts";
import { Deadline } from "../../platform/clock.ts";
import { projectCaches } from "../../config/state_directory.ts";

/** The files, or why they cannot be known. */
export type Scan = { tree: Tree; cause?: undefined } | { tree?: undefined; cause: string };

/** A pattern for this one path. A `*` stays a wildcard, as it is in a report's name. */
export function patternOf(path: string): string {
  return posix.join("/", path).replace(/[[\]?\\]/g, "\\$&");
}

export function ownScope({ root, rules }: Project): ScanScope {
  return { folder: root, leaveOut: rules.checks.flatMap(({ report }) => report ? [patternOf(report)] : []) };
}

/**
 * The rest of the checkout, for a project in one of its folders. A check that does not say which files it depends on
 * may depend on these, as on a sibling package. Undefined for any other check.
 */
export function outsideScope({ root }: Project, { files }: Check): ScanScope | undefined {
  const top = files ? undefined : checkoutAround(root);
  if (top === undefined) return undefined;
  return { folder: top, leaveOut: [`${patternOf(relative(top, root).replaceAll(sep, "/"))}/`] };
}

export class ProjectFiles {
  readonly #scans = new Map<string, Scan>();

  constructor(readonly workspace: string, readonly deadline: Deadline = new Deadline(Infinity)) {}

  protected read({ folder }: ScanScope, options: ScanOptions): Tree {
    return scanTree(folder, options);
  }

  /** `scope` is the project's own, or its outside one. */
  within({ root }: Project, scope: ScanScope): Scan {
    const caches = projectCaches(this.workspace, root, scope.folder === root ? "tree" : "outside");
    const cacheDirectory = caches.path;
    let scan = this.#scans.get(cacheDirectory);
    try {
      const options = {
        leaveOut: scope.leaveOut,
        deadline: this.deadline,
        cacheDirectory: caches.makeFolder() ? cacheDirectory : undefined,
      };
      scan ??= { tree: this.read(scope, options) };
    } catch (error) {
      if (!(error instanceof TreeUnknown)) throw error;
      scan = { cause: error.message };
    }
    this.#scans.set(cacheDirectory, scan);
    return scan;
  }

  of(project: Project): Scan {
    return this.within(project, ownScope(project));
  }

  outside(project: Project, check: Check): Scan | undefined {
    const scope = outsideScope(project, check);
    return scope && this.within(project, scope);
  }
}
