// Gathers what is known of a check's run once its line has ended, and has it judged.
import { join } from "node:path";
import { type Counts, type Extent, type Summary, summaryIn } from "../../adapters/runners/summary.ts";
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Check, Project, Weakening } from "../../config/rules.ts";
import { type PlannedRun, printedCodeIn } from "../../domain/checks/lines.ts";
import { asOutput, type FileChange, writtenAfter, type WrittenPaths } from "../../domain/checks/outputs.ts";
import { type FilesDuringRun, type Result, resultOfRun } from "../../domain/checks/results.ts";
import { keyOfParts, runsId, type RunToRecord } from "../../domain/checks/runs.ts";
import { isGood } from "../../domain/checks/states.ts";
import type { RunningCall, Snapshot, Write } from "../../domain/sessions/session.ts";
import { projectName } from "../projects/project.ts";
import type { SessionFile } from "../sessions/session_file.ts";
import { forgetPassesOn, keyOfCheck, latestRun, rememberRun, type Tested } from "./latest_run.ts";
import type { ProjectFiles } from "./project_files.ts";
import { reportWrittenSince } from "./reports.ts";
import {
  changedTests,
  changesSince,
  digestsBeforeChanges,
  foldersChangedSince,
  outsideStamp,
  weakenedBy,
} from "./snapshots.ts";
import { MAX_LISTED_PATHS } from "./statuses.ts";

/** A line with checks in it, which has ended or gone to the background. */
export interface EndedLine {
  /** Equal when one ending is reported twice. */
  id: string;
  /** Its key among the session's calls. */
  call: string;
  started: RunningCall<PlannedRun> | undefined;
  plans: PlannedRun[];
  /** Absent if it was cut short or is still running. */
  end?: { exitCode?: number; output: string; outputKept?: "start" | "ends" };
}

export interface SeenRun extends Result {
  check: Check;
  plan: PlannedRun;
  counts?: Counts;
  weakened: Weakening[];
  /** Why the files cannot be known. */
  unreadable?: string;
  /** The files that changed while it ran. */
  paths: string[];
  toRecord: RunToRecord[];
}

function whatOthersDid(writes: Write[], root: string, changes: FileChange[]): FilesDuringRun["others"] {
  const changed = new Set(changes.map(({ path }) => join(root, path)));
  if (writes.some(({ paths }) => paths?.some((path) => changed.has(path)))) return "edited";
  if (writes.some(({ paths, kind }) => !paths && kind !== "checks")) return "may_have_written";
  return writes.some(({ kind }) => kind === "checks") ? "checks" : "nothing";
}

interface Subject {
  session: SessionFile;
  files: ProjectFiles;
  project: Project;
  check: Check;
  plan: PlannedRun;
  line: EndedLine;
}

/** `written` is what the check is now seen to write, if nothing else can have. */
function compareFiles(
  subject: Subject,
  start: Snapshot,
  tree: Tree,
): { during: FilesDuringRun; written?: WrittenPaths } {
  const { session, files, project, check, plan, line } = subject;
  const since = line.started?.startedAt ?? 0;
  const all = changesSince(start, tree, check.files).filter(({ path }) => !plan.logs.includes(path));
  const ownWrites = session.state.writes.filter(({ call, to }) => call !== line.call && to > since);
  const others = whatOthersDid([...ownWrites, ...session.writesOfOthers(project.root, since + 1)], project.root, all);
  const gitMoved = start.git !== undefined && start.git !== tree.gitStamp();
  const known = latestRun(session.workspace, project, check)?.written ?? {};
  const changes = all.filter((change) => asOutput(change, known) !== "known");
  const during = {
    changes,
    mayBeOutputs: changes.every((change) => asOutput(change, known) !== "no"),
    foldersChanged: foldersChangedSince(start, tree),
    gitMoved,
    outsideChanged: files.outside(project, check) !== undefined &&
      (start.outside === undefined || start.outside !== outsideStamp(files, project, check)),
    others,
  };
  const onlyChecksWrote = [plan.before, plan.after, others].every((who) => who === "nothing" || who === "checks");
  return { during, written: onlyChecksWrote && line.end && !gitMoved ? writtenAfter(all, known) : undefined };
}

/** Undefined if a summary in the output may be of something else. */
export function extentOfOutput({ output }: PlannedRun, outputKept: "start" | "ends" | undefined): Extent | undefined {
  if (output === "none") return undefined;
  // What a host cuts from a long output is lost as surely as what a pipe does.
  if (outputKept === "start" || output === "pieces") return "pieces";
  return outputKept ? "end" : output;
}

function summaryOf({ plan, line: { end } }: Subject): Summary | undefined {
  const extent = extentOfOutput(plan, end?.outputKept);
  return end && extent && summaryIn(end.output, extent);
}

/** Compares a pass with the last one by the same command: in this session, or on the files that it started with. */
function countTests(
  { session, project, check, plan: { spelling } }: Subject,
  tree: Tree,
  counts: Counts | undefined,
): { tested?: Tested; fewer: Weakening[] } {
  if (!counts || spelling === undefined) return { fewer: [] };
  const tested = {
    count: counts.passed,
    spelling,
    session: session.key,
    files: tree.digest(check.files).digest,
    git: tree.gitStamp(),
  };
  const last = latestRun(session.workspace, project, check)?.tested;
  const isComparable = last?.spelling === spelling && last.git === tested.git && last.files !== tested.files &&
    (last.session === session.key || last.files === digestsBeforeChanges(session, project.root, check)[0]);
  if (!isComparable || last.count <= tested.count) return { tested, fewer: [] };
  return { fewer: [{ file: ".", what: `fewer tests ran than at the last pass: ${tested.count}, from ${last.count}` }] };
}

async function observeRun(subject: Subject): Promise<SeenRun> {
  const { session, files, project, check, plan, line: { id, started, end } } = subject;
  const { root } = project;
  const { tree, cause } = files.of(project);
  const start = session.snapshot(started?.snapshots?.[root]);
  const compared = tree && start && compareFiles(subject, start, tree);
  const stamps = start?.reports[check.name];
  const report = check.report && stamps ? await reportWrittenSince(root, check.report, stamps) : undefined;
  const summary = summaryOf(subject);
  const ending = end && { exitCode: end.exitCode, printedCode: printedCodeIn(end.output, plan) };
  const judged = resultOfRun({ plan, end: ending, summary, report, files: compared?.during });
  const [{ result }, counts, isPart] = [judged, summary?.counts, plan.scope !== "whole"];
  const run = {
    ...judged,
    id,
    check: check.name,
    project: projectName(root),
    counts,
    part: isPart || undefined,
    changed_tests: [],
  };
  const seen = {
    ...judged,
    check,
    plan,
    counts,
    paths: compared?.during.changes.map(({ path }) => path) ?? [],
    weakened: [],
  };
  const key = keyOfCheck(project, check);
  if (!tree) {
    // The files may well be those of the latest pass, which must not outlive this failure.
    const passes = judged.saw_failure ? latestRun(session.workspace, project, check)?.passes ?? [] : [];
    return {
      ...seen,
      unreadable: cause,
      toRecord: passes.slice(0, 1).map((pass) => ({ stream: runsId(key, pass.files), run })),
    };
  }

  const { digest } = tree.digest(check.files);
  const { tested, fewer } = countTests(subject, tree, isGood(result) && !isPart ? counts : undefined);
  const weakened = [...weakenedBy(session, project, check, tree), ...fewer].slice(0, MAX_LISTED_PATHS);
  const after_failure = isGood(result) && weakened.length > 0 &&
    session.state.projects[root]?.failing?.includes(check.name);
  if (result === "failed" || (isGood(result) && !isPart && !after_failure)) {
    session.change({ kind: "check_judged", root, check: check.name, isFailing: result === "failed" });
  }
  if (isPart) {
    if (result === "failed") forgetPassesOn(session.workspace, project, check, tree);
    const keys = result === "unknown"
      ? (judged.saw_failure ? [key] : [])
      : [keyOfParts(key), ...result === "failed" ? [key] : []];
    return { ...seen, weakened, toRecord: keys.map((one) => ({ stream: runsId(one, digest), run })) };
  }
  rememberRun(session.workspace, project, check, { id, tree, result, written: compared?.written, tested });
  const more = {
    changed_tests: changedTests(session, root, check, tree).slice(0, MAX_LISTED_PATHS),
    weakened: weakened.length > 0 ? weakened : undefined,
    after_failure: after_failure || undefined,
    outside: files.outside(project, check)?.tree?.digest().digest,
  };
  return { ...seen, weakened, toRecord: [{ stream: runsId(key, digest), run: { ...run, ...more } }] };
}

/** It reads the projects' files, so call it outside a transaction. */
export async function observeRuns(session: SessionFile, files: ProjectFiles, line: EndedLine): Promise<SeenRun[]> {
  const seen: SeenRun[] = [];
  for (const plan of line.plans) {
    const project = session.state.projects[plan.root]?.project;
    const check = project?.rules.checks.find(({ name }) => name === plan.check);
    if (project && check) seen.push(await observeRun({ session, files, project, check, plan, line }));
  }
  return seen;
}
