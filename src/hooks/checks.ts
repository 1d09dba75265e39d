// The hooks' part in observing checks: the files at a line's start, what its end shows, and who is told of it.
import type { Project } from "../config/rules.ts";
import { nameFor } from "../config/state_directory.ts";
import { type PlannedRun, plannedRuns } from "../domain/checks/lines.ts";
import { CAUSES } from "../domain/checks/runs.ts";
import type { RunningCall } from "../domain/sessions/session.ts";
import type { EndedCall, ShellLine } from "../hosts/event.ts";
import { observeRuns, type SeenRun } from "../workflows/checks/observing.ts";
import { keepStartOfRun } from "../workflows/checks/snapshots.ts";
import { changedTestsNotice, somePaths } from "../workflows/checks/wording.ts";
import { realFolder } from "../workflows/projects/project.ts";
import { type Endings, type EventContext, keyOfLine } from "./context.ts";

async function plansOfLine(context: EventContext, shell: ShellLine, projects: Project[]): Promise<PlannedRun[]> {
  const read = await context.lines.read(shell);
  if (!read.readable) return [];
  return projects.flatMap(({ root, rules }) =>
    plannedRuns(rules.checks, read, shell.line, { root, dialect: shell.dialect, realFolder })
  );
}

/** Returns the IDs of the snapshots, by the project's root. Undefined if the line runs no check. */
export async function keepStartOfChecks(
  context: EventContext,
  shell: ShellLine,
  projects: Project[],
): Promise<Record<string, string> | undefined> {
  const plans = await plansOfLine(context, shell.isFolderGuessed ? { ...shell, folder: undefined } : shell, projects);
  if (plans.length === 0) return undefined;
  const files = await context.files();
  return Object.fromEntries(projects.flatMap((project) => {
    const checks = project.rules.checks.filter(({ name }) =>
      plans.some(({ root, check }) => root === project.root && check === name)
    );
    const id = checks.length > 0 && keepStartOfRun(context.session, files, project, checks);
    return id ? [[project.root, id]] : [];
  }));
}

/** A `likely` run is not remarked on, since it is enough unless the agent comes to need proof. */
function noticeForAgent(
  { check, result, doubt, unreadable, paths }: SeenRun,
  call: EndedCall,
): string | undefined {
  if (unreadable) return `packr: the check "${check.name}" is unknown: ${unreadable}`;
  // A pipe hides from the agent too that its report shows a failure.
  if (result === "failed" && call.exitCode === 0) return `packr: the check "${check.name}" failed.`;
  if (result !== "unknown" || !doubt) return undefined;
  if (doubt === "unfinished" && call.endWillShow) {
    return `packr: the check "${check.name}" is still running. Its result will count if no file changes until it ends.`;
  }
  const which = paths.length > 0 && doubt.includes("changed") ? ` The files: ${somePaths(paths)}.` : "";
  const why = `${CAUSES[doubt]}.${which} Its command: ${check.commands[0]}`;
  return `packr: the result of the check "${check.name}" is unknown, so this run does not count: ${why}`;
}

function noticeForPerson({ check: { name }, result, toRecord }: SeenRun): string | undefined {
  const changed_tests = toRecord?.run.changed_tests ?? [];
  return result === "passed" || result === "likely" ? changedTestsNotice({ name, changed_tests }) : undefined;
}

/** Adds the line's runs to `endings`. A report of a background line may have no line, whose plans were then kept. */
export async function gatherRuns(
  context: EventContext,
  call: EndedCall,
  started: RunningCall<PlannedRun> | undefined,
  endings: Endings,
): Promise<PlannedRun[]> {
  const { session } = context;
  const { shell, exitCode, output } = call;
  const plans = shell
    ? await plansOfLine(context, shell, context.mayRunCheck(shell))
    : started?.background?.plans ?? [];
  const end = output === undefined ? undefined : { exitCode, output };
  const line = { id: nameFor(session.key, call.key), call: keyOfLine(call), started, plans, end };
  for (const run of await observeRuns(session, await context.files(), line)) {
    if (run.toRecord) endings.seen.runs.push(run.toRecord);
    endings.forAgent.push(noticeForAgent(run, call));
    endings.forPerson.push(noticeForPerson(run));
  }
  return plans;
}
