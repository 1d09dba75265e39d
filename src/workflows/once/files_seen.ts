// The content that a guarded call counts as made on, under a rule that is once for each content.
import { dirname, join, relative, sep } from "node:path";
import { GitIndex } from "../../adapters/tree/git_index.ts";
import { type Tree, TreeUnknown } from "../../adapters/tree/scan.ts";
import type { OnceRule, Project } from "../../config/rules.ts";
import { attemptsToNote, attemptsUnder, basisOf, type RuleInProject } from "./obstacles.ts";
import type { FilesSeen } from "../../domain/operations/events.ts";
import { guardedAttempts, lockGuardedCalls } from "../../domain/operations/guarded.ts";
import { appendOperationEvent, loadOperation, type Operation } from "../../domain/operations/journal.ts";
import { sha256 } from "../../platform/digest.ts";
import { checkoutOf } from "../../platform/repository.ts";
import type { Transaction } from "../../store/store.ts";
import type { ProjectFiles } from "../checks/project_files.ts";
import { identitiesOf, marksOf } from "../projects/identity.ts";
import { realFolder } from "../projects/project.ts";

/** Undefined if Git tracks none. A submodule's files are tracked by its own index. */
function digestOfTracked(root: string, tree: Tree): string | undefined {
  const indexes = new Map<string, GitIndex>();
  const tracked = [...Map.groupBy(tree.files(), ([path]) => dirname(path))].flatMap(([folder, files]) => {
    const checkout = checkoutOf(join(root, folder));
    if (!checkout) return [];
    const index = indexes.get(checkout.root) ?? new GitIndex(checkout);
    indexes.set(checkout.root, index);
    return files.filter(([path]) => index.tracks(relative(checkout.root, join(root, path)).replaceAll(sep, "/")));
  });
  return tracked.length > 0
    ? sha256(tracked.map(([path, { content }]) => `${path}\0${content}\0`).join(""))
    : undefined;
}

/** Or why they cannot be known. It reads the project's files, so call it outside a transaction. */
export function filesSeenBy(rule: OnceRule, project: Project, files: ProjectFiles): FilesSeen | string {
  const { tree, cause } = files.of(project);
  if (!tree) return cause;
  const { digest, files: count } = tree.digest(rule.files);
  if (count === 0) return "Its files match nothing. Have your person correct them in packr.jsonc.";
  try {
    return { files: digest, tracked: rule.files ? undefined : digestOfTracked(project.root, tree) };
  } catch (error) {
    if (error instanceof TreeUnknown) return error.message;
    throw error;
  }
}

export function ruleInProject(rule: OnceRule, project: Project, workspace: string): RuleInProject {
  return {
    rule,
    names: project.rules.once.map(({ name }) => name),
    projects: identitiesOf(project.root, workspace),
    marks: marksOf(project),
    isGone: (path) => realFolder(path) === undefined,
  };
}

/** Has those of a rule's attempts whose files are not known count as made on these. Returns all, as they then are. */
export async function noteFiles(
  tx: Transaction,
  rule: OnceRule,
  attempts: Operation[],
  seen: FilesSeen,
): Promise<Operation[]> {
  const noted = new Map<string, Operation>();
  for (const { id } of attemptsToNote(rule, attempts)) {
    const event = { kind: "files_noted" as const, basis: basisOf(rule), ...seen };
    noted.set(id, await appendOperationEvent(tx, await loadOperation(tx, id), event));
  }
  return attempts.map((one) => noted.get(one.id) ?? one);
}

/**
 * Notes them before an agent can change them again: when a session starts, or a person settles a call. The files are read
 * only if some attempt needs them.
 */
export async function noteFilesOfProjects(
  projects: Project[],
  files: ProjectFiles,
  transact: <Result>(mode: "read" | "write", work: (tx: Transaction) => Promise<Result>) => Promise<Result>,
): Promise<void> {
  const all = await transact("read", guardedAttempts);
  for (const project of projects) {
    for (const rule of project.rules.once) {
      const wanted = ruleInProject(rule, project, files.workspace);
      const seen = attemptsToNote(rule, attemptsUnder(wanted, all)).length > 0 && filesSeenBy(rule, project, files);
      if (!seen || typeof seen === "string") continue;
      await transact("write", async (tx) => {
        await lockGuardedCalls(tx);
        await noteFiles(tx, rule, attemptsUnder(wanted, await guardedAttempts(tx)), seen);
      });
    }
  }
}
