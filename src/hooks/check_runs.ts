// The hooks' part in observing checks: pairing a line's start with its end, and telling the agent what it showed.
import { policyOf } from "../config/policy.ts";
import { DOUBTS } from "../domain/checks/runs.ts";
import type { Transaction } from "../store/store.ts";
import type { Agent } from "../workflows/agents/agent_stream.ts";
import { type Before, checksIn, projectBefore, sightingsOf } from "../workflows/checks/observing.ts";
import { recordSeenRun, rememberRun, type SeenRun, seenRun, tellAgent } from "../workflows/checks/recording.ts";
import { CHANGING_CALL, WORKED_SUFFIX } from "../workflows/checks/turn_marks.ts";
import { changedTestsNotice, somePaths } from "../workflows/checks/wording.ts";
import { type LocalFiles, nameFor, projectFiles } from "../workflows/projects/local_files.ts";
import { ofProject, type Project } from "../workflows/projects/project.ts";
import type { HookContext } from "./context.ts";
import type { EndedCall, HostCall, ShellLine } from "../hosts/event.ts";
import { projectsOfLine, readLine } from "./project_lines.ts";
import { mayRunCheck } from "./relevance.ts";

/** A line with a check in it, from its start until its end is on record. */
interface Started {
  folder?: string;
  /** By the project's root. */
  before: Record<string, Before | undefined>;
}

/** Gemini CLI gives a call no ID, so there a line is known by its text and its folder. */
function startedName({ id, shell }: HostCall): string {
  return `${id === undefined ? nameFor(shell?.line ?? "", shell?.folder ?? "") : nameFor(id)}.started`;
}

function reportedName({ key }: EndedCall): string {
  return `${nameFor(key)}.reported`;
}

export async function noteCheckStart(session: LocalFiles, call: HostCall, projects: Project[]): Promise<void> {
  const shell = call.shell as ShellLine;
  const read = await readLine(shell.isFolderGuessed ? { ...shell, folder: undefined } : shell);
  if (!read) return;
  const started: Started = { folder: shell.folder, before: {} };
  for (const project of projects) {
    const checks = [...checksIn({ text: shell.line, dialect: shell.dialect, read }, project).keys()];
    if (checks.length > 0) started.before[project.root] = projectBefore(session, project, checks);
  }
  // It is written even with no check in it, because its folder may be what shows that there is none.
  session.write(startedName(call), started);
}

export interface EndedChecks {
  runs: SeenRun[];
  /** For the agent, of runs whose files could not be known. */
  notices: string[];
  /** Call it once the runs are on record. */
  settle(): void;
}

async function observeCall(
  session: LocalFiles,
  call: EndedCall,
  cwd: string | undefined,
  found: EndedChecks,
): Promise<void> {
  const started = session.read<Started>(startedName(call));
  // Claude Code says after a line only where it ended.
  const shell = { ...call.shell as ShellLine, folder: call.shell?.folder ?? started?.folder };
  const { projects } = await projectsOfLine(session, shell, cwd);
  const candidates = projects.filter(({ rules }) => mayRunCheck(shell, rules));
  const read = candidates.length > 0 && await readLine(shell);
  if (!read) return;

  const startedAt = session.writtenAt(startedName(call)) ?? 0;
  const ended = {
    line: { text: shell.line, dialect: shell.dialect, read },
    end: call.output === undefined ? undefined : { exitCode: call.exitCode },
  };
  for (const project of candidates) {
    const changedAt = projectFiles(session.workspace, project.root).writtenAt(CHANGING_CALL) ?? 0;
    const inProject = { before: started?.before[project.root], wasOverlapped: call.late || changedAt > startedAt };
    for (const sighting of await sightingsOf(session.workspace, project, { ...ended, ...inProject })) {
      const { tree, check } = sighting;
      session.touch(ofProject(project.root, WORKED_SUFFIX));
      if (typeof tree === "string") found.notices.push(`packr: the check "${check.name}" is unknown: ${tree}`);
      else found.runs.push(seenRun(session.workspace, { ...sighting, tree }, nameFor(session.path, call.key), session));
    }
  }
}

/** Done before the transaction, because it reads the project's files. */
export async function endedChecks(
  session: LocalFiles,
  ended: EndedCall[],
  cwd: string | undefined,
): Promise<EndedChecks> {
  const observed: EndedCall[] = [];
  const found: EndedChecks = {
    runs: [],
    notices: [],
    settle() {
      for (const run of found.runs) rememberRun(session.workspace, run);
      for (const call of observed) {
        session.touch(reportedName(call));
        if (!call.stillRunning || !call.late) session.remove(startedName(call));
      }
    },
  };
  for (const call of ended) {
    if (!call.shell || call.neverRan || session.writtenAt(reportedName(call)) !== undefined) continue;
    // An ending that is found late says nothing of the present files, unless they can be compared with those at its start.
    const wasStarted = session.writtenAt(startedName(call)) !== undefined;
    if (call.late && !wasStarted) continue;
    const countBefore = found.runs.length + found.notices.length;
    await observeCall(session, call, cwd, found);
    if (wasStarted || found.runs.length + found.notices.length > countBefore) observed.push(call);
  }
  return found;
}

function noticeOfDoubt({ check, judgement: { doubt, paths = [] } }: SeenRun): string | undefined {
  if (!doubt) return undefined;
  const which = paths.length > 0 ? ` The files: ${somePaths(paths)}.` : "";
  return `packr: the result of the check "${check.name}" is unknown, so this run does not count: ${
    DOUBTS[doubt]
  }.${which} Its command: ${check.commands[0]}`;
}

/** Returns what to tell the agent, and what its person. */
export async function recordChecks(
  tx: Transaction,
  before: Agent,
  { runs, notices }: EndedChecks,
  { setup }: HookContext,
): Promise<{ agent: Agent; forAgent: (string | undefined)[]; forPerson: (string | undefined)[] }> {
  const told = {
    agent: before,
    forAgent: [...notices] as (string | undefined)[],
    forPerson: [] as (string | undefined)[],
  };
  for (const run of runs) {
    const { runs: { known }, isNews } = await recordSeenRun(tx, run, before.id);
    if (isNews) told.agent = await tellAgent(tx, told.agent, run, policyOf(setup.settings.policy));
    if (known?.result !== "passed") told.forAgent.push(noticeOfDoubt(run));
    if (run.judgement.result === "passed") told.forPerson.push(changedTestsNotice({ ...run, name: run.check.name }));
    // A pipe hides from the agent too that its report shows a failure.
    if (run.judgement.result === "failed" && run.check.report) {
      told.forAgent.push(`packr: the check "${run.check.name}" failed.`);
    }
  }
  return told;
}
