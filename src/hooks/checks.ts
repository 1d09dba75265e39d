// The hooks' part in observing checks: the files at a line's start, what its end shows, and what the agent is told of it.
// Many lines that come here run no check, so what records or judges a run is loaded only where it is used.
import { join } from "node:path";
import { requiresCoverage } from "../adapters/runners/coverage.ts";
import type { Check, Project } from "../config/rules.ts";
import { nameFor } from "../config/state_directory.ts";
import type { Lookups } from "../domain/checks/commands.ts";
import { type ChecksInLine, checksInLine, type PlannedRun } from "../domain/checks/lines.ts";
import type { RunningCall } from "../domain/sessions/session.ts";
import type { EndedCall, ShellLine } from "../hosts/event.ts";
import type { SeenRun } from "../workflows/checks/observing.ts";
import type { ProjectFiles } from "../workflows/checks/project_files.ts";
import { countsInWords, somePaths } from "../workflows/checks/wording.ts";
import { placeOfProject, realFolder, realPath } from "../workflows/projects/project.ts";
import { type Endings, type EventContext, keyOfLine } from "./context.ts";

const NO_CHECKS: ChecksInLine = { plans: [], uncounted: [], runsAnyTests: false };

function lookupsFor({ session }: EventContext, files: ProjectFiles, project: Project, { tests }: Check): Lookups {
  let isCoverageRequired: boolean | undefined;
  return {
    realPath: (path) => realPath(path).path,
    isFolder: (path) => realFolder(path) !== undefined,
    isOwnFolder: (folder) => placeOfProject(folder, session.state.projects)?.root === project.root,
    testFiles(names) {
      const { tree } = files.of(project);
      const named = tests ? tree?.files(tests).keys() ?? [] : [];
      const paths = new Set([...tree?.files().keys().filter((path) => names.test(path)) ?? [], ...named]);
      return [...paths].map((path) => join(project.root, path));
    },
    requiresCoverage: () =>
      isCoverageRequired ??= requiresCoverage(project.root, files.of(project).tree?.files().keys() ?? []),
  };
}

async function checksIn(context: EventContext, shell: ShellLine): Promise<ChecksInLine> {
  const [read, files] = [await context.lines.read(shell), await context.files()];
  if (!read.readable) return NO_CHECKS;
  const all = context.mayRunCheck(shell).map((project) =>
    checksInLine(project, read, shell.line, (check) => lookupsFor(context, files, project, check))
  );
  return {
    plans: all.flatMap(({ plans }) => plans),
    uncounted: all.flatMap(({ uncounted }) => uncounted),
    runsAnyTests: all.some(({ runsAnyTests }) => runsAnyTests),
  };
}

/** What the line prints is part of its text, which is never stored. */
export function storable(plans: PlannedRun[]): PlannedRun[] {
  return plans.map(({ printedCode: _, ...plan }) => plan);
}

/** What a running call keeps of the checks in its line. Nothing, if there is none. */
export async function startOfChecks(
  context: EventContext,
  shell: ShellLine,
): Promise<Partial<RunningCall<PlannedRun>>> {
  let { plans } = await checksIn(context, shell);
  if (plans.length === 0 && shell.isFolderGuessed) {
    ({ plans } = await checksIn(context, { ...shell, folder: undefined }));
  }
  if (plans.length === 0) return {};
  const { keepStartOfRun } = await import("../workflows/checks/snapshots.ts");
  const files = await context.files();
  const snapshots = context.projects.flatMap((project) => {
    const checks = project.rules.checks.filter(({ name }) =>
      plans.some(({ root, check }) => root === project.root && check === name)
    );
    const id = checks.length > 0 && keepStartOfRun(context.session, files, project, checks);
    return id ? [[project.root, id]] : [];
  });
  return {
    snapshots: Object.fromEntries(snapshots),
    plans: storable(plans),
    line: nameFor(context.event.session, shell.line),
  };
}

/** A `likely` run is not remarked on, since it is enough unless the agent comes to need proof. Nor is a part. */
async function noticeOfRun(
  { check, plan, result, doubt, counts, unreadable, paths }: SeenRun,
  call: EndedCall,
): Promise<string | undefined> {
  // A pipe hides the exit code from the agent too.
  if (result === "failed" && call.exitCode === 0) {
    return `packr: the check "${check.name}" failed${countsInWords(counts)}.`;
  }
  if (plan.scope !== "whole") return undefined;
  if (unreadable) return `packr: the check "${check.name}" is unknown: ${unreadable}`;
  if (result !== "unknown" || !doubt) return undefined;
  if (doubt === "unfinished" && call.endWillShow) {
    return `packr: the check "${check.name}" is still running. Its result will count if no file changes until it ends.`;
  }
  const which = paths.length > 0 && doubt.includes("changed") ? ` The files: ${somePaths(paths)}.` : "";
  const { CAUSES } = await import("../domain/checks/runs.ts");
  const why = `${CAUSES[doubt]}.${which} Its command: ${check.commands[0]}`;
  return `packr: the result of the check "${check.name}" is unknown, so this run does not count: ${why}`;
}

/** Adds the line's runs to `endings`. A report of a background line may have no line, whose plans were then kept. */
export async function gatherRuns(
  context: EventContext,
  call: EndedCall,
  started: RunningCall<PlannedRun> | undefined,
  endings: Endings,
): Promise<ChecksInLine> {
  const { event, session } = context;
  const { shell, exitCode, output, outputKept } = call;
  const found = shell ? await checksIn(context, shell) : { ...NO_CHECKS, plans: started?.plans ?? [] };
  const wasRewritten = shell && started?.line !== undefined && started.line !== nameFor(event.session, shell.line);
  const lost = (wasRewritten && started.plans || []).filter(({ root, check, scope }) =>
    scope === "whole" && !found.plans.some((plan) => plan.root === root && plan.check === check && plan.scope === scope)
  );
  const plans = [...found.plans, ...lost.map((plan) => ({ ...plan, wasRewritten: true as const }))];
  const end = output === undefined ? undefined : { exitCode, output, outputKept };
  const line = { id: context.keyed(`${session.key}\n${call.key}`), call: keyOfLine(call), started, plans, end };
  const { observeRuns } = await import("../workflows/checks/observing.ts");
  for (const run of await observeRuns(session, await context.files(), line)) {
    const { tellOfWeakening } = await import("./weakening.ts");
    endings.seen.runs.push(...run.toRecord);
    endings.forAgent.push(await noticeOfRun(run, call), tellOfWeakening(context, run.plan.root, run.weakened));
  }
  const counted = plans.map(({ check }) => check);
  for (const { check: { name, commands }, why } of found.uncounted) {
    // A line that counts as one check is no mistaken try at another.
    if (counted.length > 0 || /(^|\s)(--help|-h|--version|--list|--collect-only|--co)(\s|$)/.test(shell?.line ?? "")) {
      break;
    }
    endings.forAgent.push(`packr: this run does not count as the check "${name}": ${why}. Its command: ${commands[0]}`);
  }
  return { ...found, plans };
}
