// Under a Git hook, a project's files are those that are being committed.
import { resolve } from "node:path";
import { GitComparison } from "../../adapters/tree/git_differences.ts";
import { stagedEntries } from "../../adapters/tree/git_staged.ts";
import type { ScanOptions, ScanScope, Tree } from "../../adapters/tree/scan.ts";
import type { Project } from "../../config/rules.ts";
import { isInside } from "../../platform/paths.ts";
import { type Checkout, checkoutOf } from "../../platform/repository.ts";
import { ProjectFiles } from "../checks/project_files.ts";
import { realPath } from "../projects/project.ts";

export class StagedFiles extends ProjectFiles {
  /** By absolute path, the content of each staged file that is not the working one. */
  readonly blobs = new Map<string, Uint8Array>();
  /** Whether anything that has been read is staged otherwise than it is on disk. */
  differs = false;

  constructor(workspace: string, private readonly checkout: Checkout, private readonly indexFile: string) {
    super(workspace);
  }

  protected override read(scope: ScanScope, options: ScanOptions): Tree {
    const working = super.read(scope, options);
    const { tree, blobs } = new GitComparison(this.checkout, stagedEntries(this.checkout, this.indexFile))
      .gitsTree(working, scope);
    for (const [path, bytes] of blobs) this.blobs.set(path, bytes);
    this.differs ||= tree !== working;
    return tree;
  }
}

/**
 * Git names the index to the hooks of a commit. For `commit -a` or `commit PATH` it is a temporary one. A hook of one
 * repository may ask about another, whose files are then its working ones.
 */
export function filesToJudge(workspace: string, { root }: Project): ProjectFiles {
  const [named, checkout] = [Deno.env.get("GIT_INDEX_FILE"), checkoutOf(root)];
  const indexFile = named && realPath(resolve(checkoutOf(Deno.cwd())?.root ?? ".", named)).path;
  return checkout && indexFile && isInside(realPath(checkout.gitDirectory).path, indexFile)
    ? new StagedFiles(workspace, checkout, indexFile)
    : new ProjectFiles(workspace);
}
