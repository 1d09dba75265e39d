// Gathers what is known of a check's run once its line has ended, and has it judged.
import { join } from "node:path";
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Check, Project } from "../../config/rules.ts";
import { type PlannedRun, printedCodeIn } from "../../domain/checks/lines.ts";
import { asOutput, type FileChange, writtenAfter, type WrittenPaths } from "../../domain/checks/outputs.ts";
import { type FilesDuringRun, type Result, resultOfRun } from "../../domain/checks/results.ts";
import { runsId, type RunToRecord } from "../../domain/checks/runs.ts";
import type { RunningCall, Snapshot, Write } from "../../domain/sessions/session.ts";
import { projectName } from "../projects/project.ts";
import type { SessionFile } from "../sessions/session_file.ts";
import { keyOfCheck, latestRun, rememberRun } from "./latest_run.ts";
import type { ProjectFiles } from "./project_files.ts";
import { reportWrittenSince } from "./reports.ts";
import { changedTests, changesSince, foldersChangedSince, outsideStamp } from "./snapshots.ts";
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
  end?: { exitCode?: number; output: string };
}

export interface SeenRun extends Result {
  check: Check;
  /** Why the files cannot be known. */
  unreadable?: string;
  /** The files that changed while it ran. */
  paths: string[];
  toRecord?: RunToRecord;
}

function whatOthersDid(writes: Write[], root: string, changes: FileChange[]): FilesDuringRun["others"] {
  const changed = new Set(changes.map(({ path }) => join(root, path)));
  if (writes.some(({ paths }) => paths?.some((path) => changed.has(path)))) return "edited";
  if (writes.some(({ paths, isOnlyChecks }) => !paths && !isOnlyChecks)) return "may_have_written";
  return writes.some(({ isOnlyChecks }) => isOnlyChecks) ? "checks" : "nothing";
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

async function observeRun(subject: Subject): Promise<SeenRun> {
  const { session, files, project, check, plan, line: { id, started, end } } = subject;
  const { tree, cause } = files.of(project);
  const start = session.snapshot(started?.snapshots?.[project.root]);
  const compared = tree && start && compareFiles(subject, start, tree);
  const stamps = start?.reports[check.name];
  const report = check.report && stamps ? await reportWrittenSince(project.root, check.report, stamps) : undefined;
  const result = resultOfRun({
    plan,
    end: end && { exitCode: end.exitCode, printedCode: printedCodeIn(end.output, plan) },
    report,
    files: compared?.during,
  });
  const run = { ...result, id, check: check.name, project: projectName(project.root), changed_tests: [] };
  const streamOf = (digest: string): string => runsId(keyOfCheck(project, check), digest);

  if (!tree) {
    // The files may well be those of the latest pass, which must not outlive this failure.
    const [pass] = result.saw_failure ? latestRun(session.workspace, project, check)?.passes ?? [] : [];
    return { ...result, check, unreadable: cause, paths: [], toRecord: pass && { stream: streamOf(pass.files), run } };
  }
  rememberRun(session.workspace, project, check, { id, tree, result: result.result, written: compared?.written });
  const changed_tests = changedTests(session, project.root, check, tree).slice(0, MAX_LISTED_PATHS);
  const outside = files.outside(project, check)?.tree?.digest().digest;
  return {
    ...result,
    check,
    paths: compared?.during.changes.map(({ path }) => path) ?? [],
    toRecord: { stream: streamOf(tree.digest(check.files).digest), run: { ...run, changed_tests, outside } },
  };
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
