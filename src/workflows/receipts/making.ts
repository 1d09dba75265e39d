// A receipt: where each check stands, in a form that can be checked with nothing but the files.
import { GitComparison } from "../../adapters/tree/git_differences.ts";
import { entriesOfCommit, headOf } from "../../adapters/tree/git_head.ts";
import { PortableDigests } from "../../adapters/tree/portable_digest.ts";
import { type ScanScope, type Tree, TreeUnknown } from "../../adapters/tree/scan.ts";
import type { Check, Project } from "../../config/rules.ts";
import { checkoutOf } from "../../platform/repository.ts";
import type { Store } from "../../store/store.ts";
import { outsideScope, ownScope, type ProjectFiles } from "../checks/project_files.ts";
import { type CheckStatus, scanned, statusesOf } from "../checks/statuses.ts";
import { reasonFor } from "../checks/wording.ts";
import { receiptDigest } from "./receipt_digest.ts";
import { receiptLine } from "./receipt_line.ts";
import { StagedFiles } from "./staged_files.ts";

export type ReceiptCheck =
  & Pick<CheckStatus, "name" | "state" | "command" | "counts" | "flaky" | "weakened">
  & { digest?: string; reason?: string };

export interface Receipt {
  line: string;
  checks: ReceiptCheck[];
  /** The one that is checked out. */
  commit?: string;
  /** The files are not that commit's. */
  has_uncommitted_changes?: boolean;
}

function treeIn(files: ProjectFiles, project: Project, scope: ScanScope): Tree {
  const { tree, cause } = files.within(project, scope);
  if (!tree) throw new TreeUnknown(cause);
  return tree;
}

function commitOf(files: ProjectFiles, project: Project): Pick<Receipt, "commit" | "has_uncommitted_changes"> {
  const checkout = checkoutOf(project.root);
  const commit = checkout && headOf(checkout);
  // Under a Git hook the receipt is for a commit that has no name yet.
  if (!commit || files instanceof StagedFiles) return {};
  const outside = project.rules.checks.map((check) => outsideScope(project, check)).find(Boolean);
  try {
    const comparison = new GitComparison(checkout, entriesOfCommit(checkout, commit));
    const differs = (scope: ScanScope): boolean =>
      comparison.differences(treeIn(files, project, scope), scope).size > 0;
    return {
      commit,
      has_uncommitted_changes: differs(ownScope(project)) || (outside !== undefined && differs(outside)),
    };
  } catch (error) {
    // To name the commit would say that the files are its own.
    if (error instanceof TreeUnknown) return {};
    throw error;
  }
}

export async function makeReceipt(store: Store, files: ProjectFiles, project: Project): Promise<Receipt> {
  const subject = scanned(files, project);
  const statuses = await store.read((tx) => statusesOf(tx, subject));
  const digests = new PortableDigests(files instanceof StagedFiles ? files.blobs : undefined);
  const checks = statuses.map((status, place): ReceiptCheck => {
    const { name, state, command, counts, flaky, weakened } = status;
    const check = project.rules.checks[place] as Check;
    try {
      const digest = receiptDigest(project, check, (scope) => treeIn(files, project, scope), digests);
      return { name, state, command, counts, flaky, weakened, reason: reasonFor(status), digest };
    } catch (error) {
      if (!(error instanceof TreeUnknown)) throw error;
      return { name, state: "unknown", command, flaky, weakened, reason: error.message };
    }
  });
  const line = receiptLine(checks.map(({ name, state, digest, weakened, flaky }) => {
    const remarks = [...weakened.length > 0 ? ["weakened"] : [], ...flaky ? ["flaky"] : []];
    return { name, state, digest, remarks };
  }));
  return { line, checks, ...commitOf(files, project) };
}
