// The project's checks as the reviewer of a task.
import { isAbsolute } from "node:path";
import type { Project } from "../../config/rules.ts";
import type { Setup } from "../../config/setup.ts";
import type { PassedCheck } from "../../domain/missions/events.ts";
import { Deadline } from "../../platform/clock.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import type { Agent } from "../agents/agent_stream.ts";
import { type BrokenProject, findFirstProject, isBroken, realFolder } from "../projects/project.ts";
import { SessionFile } from "../sessions/session_file.ts";
import { ProjectFiles } from "./project_files.ts";
import { changesOfTurn } from "./snapshots.ts";
import { passedOnlyByWeakening, scanned, type ScannedProject, statusesOf } from "./statuses.ts";
import { demandFor, HOW_TO_RUN } from "./wording.ts";

/** A tool's call reads the files on the server's own thread, so its other calls wait meanwhile. */
export const SCAN_IN_CALL_MS = 3000;

export async function sessionOfAgent({ root }: Setup, agent: Agent | undefined): Promise<SessionFile | undefined> {
  const key = agent?.state.place?.session;
  return key === undefined ? undefined : await SessionFile.open(root, key);
}

/**
 * Where a task's rules are looked for: where its agent works, unless that is outside the task's project. A caller that no
 * hook has placed is taken to work where its server was started, or in the workspace.
 */
export async function projectOfTask(
  setup: Setup,
  agent: Agent | undefined,
  named: string | undefined,
): Promise<Project | BrokenProject | undefined> {
  const place = agent?.state.place;
  const session = await sessionOfAgent(setup, agent);
  const taskFolder = named && isAbsolute(named) ? named : undefined;
  const isInside = place && (taskFolder === undefined || taskFolder === place.project);
  const folders = isInside ? [place.folder] : taskFolder ? [taskFolder] : [Deno.cwd(), setup.root];
  return await findFirstProject(setup.root, folders, session?.state.projects);
}

/** A file that cannot be read may declare some, and must not make the worker's own word enough. Nobody declared inferred ones. */
export function declaresChecks(project: Project | BrokenProject | undefined): boolean {
  return project !== undefined && (isBroken(project) || (project.rules.checks.length > 0 && !project.rules.inferred));
}

/** The files that the checks must have passed on, or why there are none. */
export type ChecksToPass = ScannedProject[] | string;

/** The session may have done the work in another worktree or package, and come back to finish. */
function othersChanged(files: ProjectFiles, session: SessionFile, { root }: Project): ScannedProject[] {
  return Object.values(session.state.projects).flatMap(({ project, wasChanged }) => {
    const { checks } = project.rules;
    if (project.root === root || checks.length === 0 || !realFolder(project.root)) return [];
    const subject = scanned(files, project, session);
    const changedPaths = subject.scan.tree && changesOfTurn(session, project.root, subject.scan.tree);
    const isChanged = changedPaths
      ? checks.some((check) => changedPaths(check).length > 0)
      : session.state.turn.phase !== "clean";
    return wasChanged || isChanged ? [subject] : [];
  });
}

/** It reads the project's files, so call it outside a transaction. */
export async function checksToPass(
  setup: Setup,
  agent: Agent | undefined,
  named: string | undefined,
): Promise<ChecksToPass> {
  const project = await projectOfTask(setup, agent, named);
  if (project && isBroken(project)) return project.fault.message;
  if (!project?.rules.checks.length) return "No packr.jsonc with checks was found for this task's project.";
  const [files, session] = [
    new ProjectFiles(setup.root, new Deadline(SCAN_IN_CALL_MS)),
    await sessionOfAgent(setup, agent),
  ];
  return [scanned(files, project, session), ...session ? othersChanged(files, session, project) : []];
}

const OR_UNVERIFIED = "If they cannot pass, finish with an unverified_reason, and a person will review it.";

/** The runs that passed, as the task's evidence. Throws CHECKS_NOT_PASSED unless all have. */
export async function requirePassed(tx: Transaction, toPass: ChecksToPass): Promise<PassedCheck[]> {
  if (typeof toPass === "string") {
    throw new Refusal("CHECKS_NOT_PASSED", toPass, { checks: [], next_action: OR_UNVERIFIED });
  }
  const passed: PassedCheck[] = [];
  for (const subject of toPass) {
    const statuses = await statusesOf(tx, subject);
    const unpassed = statuses.filter(({ state }) => state !== "passed");
    if (unpassed.length > 0) {
      throw new Refusal("CHECKS_NOT_PASSED", [`In ${subject.project.root}:`, ...unpassed.map(demandFor)].join("\n"), {
        checks: unpassed.map(({ name, state, command }) => ({ name, state, command })),
        next_action: `${HOW_TO_RUN} Mend what fails, then finish again. ${OR_UNVERIFIED}`,
      });
    }
    for (const { name, run, changed_tests, weakened } of statuses) {
      if (run) {
        passed.push({
          name,
          run: run.id,
          at: run.at,
          files_digest: run.files_digest,
          changed_tests,
          weakened: weakened.length > 0 ? weakened : undefined,
        });
      }
    }
  }
  return passed;
}

/** Why a person must decide on work whose checks have all passed. Undefined if none need. */
export async function doubtOfPass(tx: Transaction, toPass: ChecksToPass): Promise<string | undefined> {
  for (const subject of typeof toPass === "string" ? [] : toPass) {
    for (const check of subject.project.rules.checks) {
      if (!await passedOnlyByWeakening(tx, subject, check)) continue;
      return `The check "${check.name}" failed, and passed only after its tests were weakened`;
    }
  }
  return undefined;
}
