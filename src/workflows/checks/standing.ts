// Where each of a project's checks stands on the files as they are now.
import type { Check } from "../../config/rules.ts";
import { checkKey, DOUBTS, findRuns, hasEverRun, type Run, runsId } from "../../domain/checks/runs.ts";
import type { Transaction } from "../../store/store.ts";
import { type LocalFiles, projectFiles } from "../projects/local_files.ts";
import { type Project, projectName } from "../projects/project.ts";
import { changedSince, changedTests, type Contents, contentsOf, type Scan, scanProject } from "./project_files.ts";

export type CheckState = "passed" | "failed" | "unknown" | "stale" | "never";

export interface CheckStanding {
  name: string;
  state: CheckState;
  command: string;
  changed_files: string[];
  changed_tests: string[];
  /** Why it is unknown, and how to make it known. */
  cause?: string;
  /** The run that gives the state. */
  run?: Pick<Run, "id" | "at" | "by"> & { files_digest: string };
}

/** What is kept on this machine of a check's latest run. */
export interface LatestRun {
  contents: Contents;
  /** The files that its runs have created. A later run may write them again. */
  outputs: string[];
}

export const MAX_LISTED_PATHS = 200;

/** A project with its files read, which is done before a transaction so that it holds no lock meanwhile. */
export interface ScannedProject {
  workspace: string;
  project: Project;
  scan: Scan;
  session?: LocalFiles;
}

export function scanned(workspace: string, project: Project, session?: LocalFiles): ScannedProject {
  return { workspace, project, session, scan: scanProject(workspace, project) };
}

export function latestRunName(key: string): string {
  return `${key}.run`;
}

function changedFiles({ workspace, project }: ScannedProject, key: string, now: Contents): string[] {
  const then = projectFiles(workspace, project.root).read<LatestRun>(latestRunName(key))?.contents;
  return then ? [...new Set([...changedSince(then, now), ...changedSince(now, then)])].sort() : [];
}

async function standingOf(tx: Transaction, subject: ScannedProject, check: Check): Promise<CheckStanding> {
  const { workspace, project: { root }, scan: { tree, cause }, session } = subject;
  const standing = { name: check.name, command: check.commands[0] as string, changed_files: [], changed_tests: [] };
  if (!tree) return { ...standing, state: "unknown", cause };
  const { digest, files } = tree.digest(check.files);
  // With no files, a pass would never go stale.
  if (files === 0) {
    return { ...standing, state: "unknown", cause: "its files match nothing. Correct them in packr.jsonc" };
  }

  const key = checkKey(projectName(root), check);
  const runs = await findRuns(tx, runsId(key, digest));
  const run = runs?.known ?? runs?.latest;
  const tests = new Set([...run?.changed_tests ?? [], ...changedTests(workspace, root, check, tree, session)]);
  const changed_tests = [...tests].sort().slice(0, MAX_LISTED_PATHS);
  if (run) {
    const { result: state, doubt, id, at, by } = run;
    return {
      ...standing,
      state,
      changed_tests,
      cause: doubt && DOUBTS[doubt],
      run: { id, at, by, files_digest: digest },
    };
  }
  if (!await hasEverRun(tx, key)) return { ...standing, state: "never", changed_tests };
  const changed_files = changedFiles(subject, key, contentsOf(tree, check.files)).slice(0, MAX_LISTED_PATHS);
  return { ...standing, state: "stale", changed_files, changed_tests };
}

export async function standingsOf(
  tx: Transaction,
  subject: ScannedProject,
  checks: Check[] = subject.project.rules.checks,
): Promise<CheckStanding[]> {
  const standings: CheckStanding[] = [];
  for (const check of checks) standings.push(await standingOf(tx, subject, check));
  return standings;
}
