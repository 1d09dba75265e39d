import { type PortableDigests, withPlainLineEnds } from "../../adapters/tree/portable_digest.ts";
import type { ScanScope, Tree } from "../../adapters/tree/scan.ts";
import type { Check, Project } from "../../config/rules.ts";
import { digestOfJson, sha256 } from "../../platform/digest.ts";
import { outsideScope, ownScope } from "../checks/project_files.ts";
import { DIGEST_CHARS } from "./receipt_line.ts";

/**
 * Of all that a check's state rests on: its files, the rest of the checkout where it depends on that, and the rules.
 * The rules count whole, even where `files` leaves them out, or dropping a check would void no receipt.
 */
export function receiptDigest(
  project: Project,
  check: Check,
  treeOf: (scope: ScanScope) => Tree,
  digests: PortableDigests,
): string {
  const [own, outside] = [ownScope(project), outsideScope(project, check)];
  return digestOfJson([
    project.rules.inferred ? check.commands : sha256(withPlainLineEnds(Deno.readFileSync(project.file))),
    check.name,
    digests.of(treeOf(own), own.folder, check.files),
    outside ? digests.of(treeOf(outside), outside.folder) : null,
  ]).slice(0, DIGEST_CHARS);
}
