// Where each of a project's checks stands on the files as they are now.
import type { Counts } from "../../adapters/runners/summary.ts";
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Check, Project, Weakening } from "../../config/rules.ts";
import {
  findRuns,
  hasEverRun,
  keyOfParts,
  type Run,
  type Runs,
  runsId,
  type RunToRecord,
} from "../../domain/checks/runs.ts";
import { type CheckState, isGood, stateOfCheck } from "../../domain/checks/states.ts";
import type { Transaction } from "../../store/store.ts";
import { unrecordedRuns } from "../sessions/recording.ts";
import type { SessionFile } from "../sessions/session_file.ts";
import { digestOfCode, keyOfCheck, type LatestRun, latestRun } from "./latest_run.ts";
import type { ProjectFiles, Scan } from "./project_files.ts";
import { changedTests, digestsBeforeChanges, weakenedBy } from "./snapshots.ts";

export interface CheckStatus {
  name: string;
  state: CheckState;
  command: string;
  changed_files: string[];
  changed_tests: string[];
  /** Of the tests in the run that gives the state. */
  counts?: Counts;
  /** A part of it has passed on these files. */
  partial: boolean;
  /** These files have both failed and passed. */
  flaky: boolean;
  weakened: Weakening[];
  /** No packr.jsonc declares it. */
  inferred?: true;
  /** Why it is `likely` or `unknown`, and what to do. */
  cause?: string;
  /** The run that gives the state. */
  run?: Pick<Run, "id" | "at" | "by"> & { files_digest: string };
}

export const MAX_LISTED_PATHS = 200;

/** A project with its files read, which is done before a transaction so that it holds no lock meanwhile. */
export interface ScannedProject {
  files: ProjectFiles;
  project: Project;
  scan: Scan;
  unrecorded: RunToRecord[];
  /** The one whose changes to tests are shown. */
  session?: SessionFile;
}

export function scanned(files: ProjectFiles, project: Project, session?: SessionFile): ScannedProject {
  const scan = files.of(project);
  for (const check of project.rules.checks) files.outside(project, check);
  return { files, project, scan, session, unrecorded: unrecordedRuns(files.workspace) };
}

function changedFiles(then: LatestRun["contents"], tree: Tree, check: Check): string[] {
  const now = tree.files(check.files);
  const paths = new Set([...Object.keys(then), ...now.keys()]);
  return [...paths].filter((path) => then[path] !== now.get(path)?.content).sort();
}

function runsOn(
  tx: Transaction,
  { unrecorded }: ScannedProject,
  key: string,
  digest: string,
): Promise<Runs | undefined> {
  const id = runsId(key, digest);
  return findRuns(tx, id, unrecorded.flatMap(({ stream, run }) => stream === id ? [{ ...run, by: "" }] : []));
}

/** The runs of the check's parts on the present files. */
export async function partsOf(tx: Transaction, subject: ScannedProject, check: Check): Promise<Runs | undefined> {
  const { project, scan: { tree } } = subject;
  return tree && await runsOn(tx, subject, keyOfParts(keyOfCheck(project, check)), tree.digest(check.files).digest);
}

/** How the check failed on the files as they were before the session changed anything, if it did. */
export async function failureBeforeChanges(
  tx: Transaction,
  subject: ScannedProject,
  check: Check,
): Promise<Run | undefined> {
  const { project, session } = subject;
  for (const digest of session ? digestsBeforeChanges(session, project.root, check).toReversed() : []) {
    const known = (await runsOn(tx, subject, keyOfCheck(project, check), digest))?.known;
    if (known) return known.result === "failed" ? known : undefined;
  }
  return undefined;
}

/** Whether the check failed, and has passed only since its tests were weakened. */
export async function passedOnlyByWeakening(tx: Transaction, subject: ScannedProject, check: Check): Promise<boolean> {
  const { project, scan: { tree } } = subject;
  const runs = tree && await runsOn(tx, subject, keyOfCheck(project, check), tree.digest(check.files).digest);
  const weakened = runs?.weakened_run;
  return weakened !== undefined &&
    (weakened.after_failure ?? await failureBeforeChanges(tx, subject, check) !== undefined);
}

async function statusOf(tx: Transaction, subject: ScannedProject, check: Check): Promise<CheckStatus> {
  const { files, project, scan: { tree, cause: unreadable }, session } = subject;
  const key = keyOfCheck(project, check);
  const { digest = "", files: fileCount = 0 } = tree?.digest(check.files) ?? {};
  const runs = tree && await runsOn(tx, subject, key, digest);
  const latest = tree && !runs?.known ? latestRun(files.workspace, project, check) : undefined;
  const code = tree && latest?.passes?.length ? digestOfCode(tree, check) : undefined;
  const earlier = latest?.passes?.find((pass) => pass.code === code);
  const outside = files.outside(project, check);
  const { state, cause, run } = stateOfCheck({
    unreadable,
    fileCount,
    runs,
    isOutsideSame: !outside || (outside.tree !== undefined && outside.tree.digest().digest === runs?.known?.outside),
    runsBeforeDocuments: earlier && await runsOn(tx, subject, key, earlier.files),
    hasEverRun: runs !== undefined || await hasEverRun(tx, key),
  });
  const ofSession = tree && session ? changedTests(session, project.root, check, tree) : [];
  const weakened = [
    ...runs?.weakened_run?.weakened ?? [],
    ...tree && session ? weakenedBy(session, project, check, tree) : [],
  ];
  return {
    name: check.name,
    command: check.commands[0] as string,
    changed_files: tree && latest && !run ? changedFiles(latest.contents, tree, check).slice(0, MAX_LISTED_PATHS) : [],
    changed_tests: [...new Set([...run?.changed_tests ?? [], ...ofSession])].sort().slice(0, MAX_LISTED_PATHS),
    state,
    cause,
    counts: run?.counts,
    partial: isGood((await partsOf(tx, subject, check))?.known?.result),
    flaky: runs?.is_flaky ?? false,
    weakened: [...new Map(weakened.map((one) => [`${one.file}\n${one.what}`, one])).values()].slice(
      0,
      MAX_LISTED_PATHS,
    ),
    inferred: project.rules.inferred,
    run: run && { id: run.id, at: run.at, by: run.by, files_digest: digest },
  };
}

export async function statusesOf(
  tx: Transaction,
  subject: ScannedProject,
  checks: Check[] = subject.project.rules.checks,
): Promise<CheckStatus[]> {
  const statuses: CheckStatus[] = [];
  for (const check of checks) statuses.push(await statusOf(tx, subject, check));
  return statuses;
}
