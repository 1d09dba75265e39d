// What this machine keeps of a check's latest runs in one folder. The record has only digests, which cannot say what
// changed since. Losing this costs explanations and a `likely`, and never makes a pass.
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Check, Project } from "../../config/rules.ts";
import type { WrittenPaths } from "../../domain/checks/outputs.ts";
import { checkKey, type RunResult } from "../../domain/checks/runs.ts";
import { documentsOf, isGood } from "../../domain/checks/states.ts";
import { sha256 } from "../../platform/digest.ts";
import { projectCaches } from "../../config/state_directory.ts";
import { projectName } from "../projects/project.ts";

const KEPT_PASSES = 8;

/** How many tests a pass ran, and what shows that a later run should run as many. */
export interface Tested {
  count: number;
  /** Which of the check's commands it was. */
  spelling: number;
  session: string;
  /** The digest of its files, and Git's stamp then. */
  files: string;
  git: string;
}

export interface LatestRun {
  id?: string;
  /** Relative path to a digest of the content. */
  contents: Record<string, string>;
  written?: WrittenPaths;
  /** The latest first: the digest of the files of each good run, and of the same files less the documents. */
  passes?: { files: string; code: string }[];
  tested?: Tested;
}

export function keyOfCheck({ root }: Project, check: Check): string {
  return checkKey(projectName(root), check);
}

export function latestRun(workspace: string, project: Project, check: Check): LatestRun | undefined {
  return projectCaches(workspace, project.root).read<LatestRun>(`${keyOfCheck(project, check)}.run`);
}

export function digestOfCode(tree: Tree, check: Check): string {
  const isDocument = documentsOf(check);
  const code = tree.files(check.files).entries().filter(([path]) => !isDocument(path));
  return sha256(code.map(([path, { content }]) => `${path}\0${content}`).toArray().join("\0"));
}

export interface EndedRun {
  id: string;
  tree: Tree;
  result: RunResult;
  /** Absent if this run shows nothing of what the check writes. */
  written?: WrittenPaths;
  tested?: Tested;
}

export function rememberRun(workspace: string, project: Project, check: Check, run: EndedRun): void {
  const { id, tree, result } = run;
  const before = latestRun(workspace, project, check);
  // Hooks that are installed twice see one run twice, which must not teach twice.
  if (before?.id === id) return;
  const code = digestOfCode(tree, check);
  const pass = isGood(result) ? [{ files: tree.digest(check.files).digest, code }] : [];
  const earlier = (before?.passes ?? []).filter((one) => one.code !== code || result !== "failed");
  const latest: LatestRun = {
    id,
    contents: Object.fromEntries(tree.files(check.files).entries().map(([path, { content }]) => [path, content])),
    written: run.written ?? before?.written,
    tested: run.tested ?? before?.tested,
    passes: [...pass, ...earlier].slice(0, KEPT_PASSES),
  };
  projectCaches(workspace, project.root).write(`${keyOfCheck(project, check)}.run`, latest);
}

/** For a part that failed. A pass on the same code with other documents is then no longer a good sign. */
export function forgetPassesOn(workspace: string, project: Project, check: Check, tree: Tree): void {
  const [before, code] = [latestRun(workspace, project, check), digestOfCode(tree, check)];
  const latest = before && { ...before, passes: before.passes?.filter((pass) => pass.code !== code) };
  if (latest) projectCaches(workspace, project.root).write(`${keyOfCheck(project, check)}.run`, latest);
}
