// A trailer outlives an amend or a rebase, so nothing in a receipt is believed until its digest is computed again.
import { relative, sep } from "node:path";
import { PortableDigests } from "../../adapters/tree/portable_digest.ts";
import { type ScanScope, scanTree, type Tree, TreeUnknown } from "../../adapters/tree/scan.ts";
import type { Check, Project } from "../../config/rules.ts";
import { isInside } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import { patternOf } from "../checks/project_files.ts";
import { receiptDigest } from "./receipt_digest.ts";
import type { ReceiptEntry } from "./receipt_line.ts";

export interface VerifiedCheck {
  name: string;
  command: string;
  verified: boolean;
  /** What is wrong, if it is not verified. */
  reason?: string;
  /** As the receipt gives them. */
  state?: string;
  remarks: string[];
}

/** `source` is the file that the receipt was read from, which may have been saved among the project's files. */
export function verifyReceipt(project: Project, entries: ReceiptEntry[], source?: string): VerifiedCheck[] {
  const [trees, digests] = [new Map<string, Tree>(), new PortableDigests()];
  const treeOf = ({ folder, leaveOut }: ScanScope): Tree => {
    const saved = source && isInside(folder, source) ? [patternOf(relative(folder, source).replaceAll(sep, "/"))] : [];
    const tree = trees.get(folder) ?? scanTree(folder, { leaveOut: [...leaveOut, ...saved], isUnhurried: true });
    trees.set(folder, tree);
    return tree;
  };
  const faultOf = (check: Check, entry: ReceiptEntry | undefined): string | undefined => {
    if (!entry) return "the receipt does not name it";
    if (entry.state !== "passed") return `the receipt gives it as ${entry.state}`;
    const isSame = entry.digest === receiptDigest(project, check, treeOf, digests);
    return isSame ? undefined : "it passed on other files, or under other rules";
  };
  try {
    return project.rules.checks.map((check) => {
      const entry = entries.findLast(({ name }) => name === check.name);
      const reason = faultOf(check, entry);
      const { name, commands: [command = ""] } = check;
      return { name, command, verified: !reason, reason, state: entry?.state, remarks: entry?.remarks ?? [] };
    });
  } catch (error) {
    if (error instanceof TreeUnknown) throw new Refusal("SOURCE_UNAVAILABLE", `Nothing was verified: ${error.message}`);
    throw error;
  }
}
