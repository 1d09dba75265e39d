// The project's checks as the reviewer of a task.
import { isAbsolute } from "node:path";
import type { Setup } from "../../config/setup.ts";
import type { PassedCheck } from "../../domain/missions/events.ts";
import { Refusal } from "../../platform/refusal.ts";
import { repositoryRootOf } from "../../platform/repository.ts";
import type { Transaction } from "../../store/store.ts";
import type { Agent } from "../agents/agent_stream.ts";
import { type LocalFiles, sessionFiles } from "../projects/local_files.ts";
import {
  type BrokenProject,
  findProject,
  isBroken,
  ofProject,
  pinnedProjects,
  type Project,
  realFolder,
} from "../projects/project.ts";
import { scanned, type ScannedProject, standingsOf } from "./standing.ts";
import { WORKED_SUFFIX } from "./turn_marks.ts";
import { checksWithChangedFiles } from "./turns.ts";
import { demandFor, HOW_TO_RUN } from "./wording.ts";

export function sessionOfAgent({ root }: Setup, agent: Agent | undefined): LocalFiles | undefined {
  const key = agent?.state.place?.session;
  return key === undefined ? undefined : sessionFiles(root, key);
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
  const session = sessionOfAgent(setup, agent);
  const taskFolder = named && isAbsolute(named) ? named : undefined;
  const isInside = place && (taskFolder === undefined || taskFolder === place.project);
  const folders = isInside ? [place.folder] : taskFolder ? [taskFolder] : [Deno.cwd(), setup.root];
  for (const folder of folders) {
    const project = await findProject(setup.root, folder, session);
    if (project) return project;
  }
  return undefined;
}

/** A file that cannot be read may declare some, and must not make the worker's own word enough. */
export function declaresChecks(project: Project | BrokenProject | undefined): boolean {
  return project !== undefined && (isBroken(project) || project.rules.checks.length > 0);
}

/** The files that the checks must have passed on, or why there are none. */
export type ChecksToPass = ScannedProject[] | string;

/** The session may have done the work in another worktree or package, and come back to finish. */
function othersWorkedIn(session: LocalFiles, { root }: Project): ScannedProject[] {
  return pinnedProjects(session)
    .filter((other) => other.root !== root && realFolder(other.root))
    .filter((other) => repositoryRootOf(other.root) === repositoryRootOf(root))
    .map((other) => scanned(session.workspace, other, session))
    .filter(({ project, scan }) =>
      session.writtenAt(ofProject(project.root, WORKED_SUFFIX)) !== undefined ||
      checksWithChangedFiles(session, project, scan.tree).length > 0
    );
}

/** It reads the project's files, so call it outside a transaction. */
export async function checksToPass(
  setup: Setup,
  agent: Agent | undefined,
  named: string | undefined,
): Promise<ChecksToPass> {
  const project = await projectOfTask(setup, agent, named);
  if (project && isBroken(project)) return project.fault.message;
  if (!project || !declaresChecks(project)) return "No packr.jsonc with checks was found for this task's project.";
  const session = sessionOfAgent(setup, agent);
  const others = session ? othersWorkedIn(session, project) : [];
  return [scanned(setup.root, project, session), ...others];
}

const OR_UNVERIFIED = "If they cannot pass, finish with an unverified_reason, and a person will review it.";

/** The runs that passed, as the task's evidence. Throws CHECKS_NOT_PASSED unless all have. */
export async function requirePassed(tx: Transaction, toPass: ChecksToPass): Promise<PassedCheck[]> {
  if (typeof toPass === "string") {
    throw new Refusal("CHECKS_NOT_PASSED", toPass, { checks: [], next_action: OR_UNVERIFIED });
  }
  const passed: PassedCheck[] = [];
  for (const subject of toPass) {
    const standings = await standingsOf(tx, subject);
    const wanting = standings.filter(({ state }) => state !== "passed");
    if (wanting.length > 0) {
      throw new Refusal("CHECKS_NOT_PASSED", [`In ${subject.project.root}:`, ...wanting.map(demandFor)].join("\n"), {
        checks: wanting.map(({ name, state, command }) => ({ name, state, command })),
        next_action: `${HOW_TO_RUN} Mend what fails, then finish again. ${OR_UNVERIFIED}`,
      });
    }
    for (const { name, run, changed_tests } of standings) {
      if (run) passed.push({ name, run: run.id, at: run.at, files_digest: run.files_digest, changed_tests });
    }
  }
  return passed;
}
