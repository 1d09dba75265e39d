// What every event that brings ended calls does with them, whether it follows a tool, a turn or a session.
import { dirname, resolve } from "node:path";
import { policyOf } from "../config/policy.ts";
import type { Transaction } from "../store/store.ts";
import type { Agent } from "../workflows/agents/agent_stream.ts";
import { CHANGING_CALL, EDITED_SUFFIX, WORKED_SUFFIX } from "../workflows/checks/turn_marks.ts";
import { type LocalFiles, nameFor, projectFiles } from "../workflows/projects/local_files.ts";
import { findProject, isBroken, ofProject } from "../workflows/projects/project.ts";
import { projectsAround, type SessionProjects } from "../workflows/projects/session_projects.ts";
import { recordHookedCalls } from "../workflows/agents/host_sessions.ts";
import type { HookContext } from "./context.ts";
import { digestedCalls, type DigestedEnding } from "./ended_calls.ts";
import type { HookEvent } from "../hosts/event.ts";
import { callKeyOf, pendingName } from "./once_pending.ts";
import { filesOfSession, projectsOfLine } from "./project_lines.ts";
import { mayRunCheck } from "./relevance.ts";

const MAX_EDITED_FOLDERS = 100;

export interface Recorded {
  agent: Agent;
  /** It is time to ask for a check-in. */
  remind: boolean;
  forAgent: (string | undefined)[];
  forPerson: (string | undefined)[];
}

export interface Endings {
  session: LocalFiles;
  around: SessionProjects;
  record(tx: Transaction, agent: Agent): Promise<Recorded>;
  /** Call it after the commit. */
  settle(): void;
}

/** An edit is of the project that its file lies in, wherever the session is. One that names no file is of the latter. */
async function markEdits(session: LocalFiles, { ended, cwd }: HookEvent): Promise<void> {
  const folders = ended.filter(({ kind, outcome }) => kind === "edit" && outcome === "succeeded")
    .flatMap(({ paths = [] }) => paths.length > 0 ? paths.map((path) => dirname(resolve(cwd ?? "", path))) : [cwd]);
  for (const folder of [...new Set(folders)].slice(0, MAX_EDITED_FOLDERS)) {
    const project = await findProject(session.workspace, folder, session);
    if (!project || isBroken(project)) continue;
    for (const suffix of [EDITED_SUFFIX, WORKED_SUFFIX]) session.touch(ofProject(project.root, suffix));
  }
}

/** A line may have entered a project, or an edit reached into one, which is then among the session's. */
async function projectsOfEvent(session: LocalFiles, event: HookEvent): Promise<SessionProjects> {
  for (const { shell, late } of event.ended) if (shell && !late) await projectsOfLine(session, shell, event.cwd);
  await markEdits(session, event);
  return await projectsAround(session, [event.cwd]);
}

/** The projects are told too, because another session may be running a check on the same files. */
function markChange(session: LocalFiles, { projects }: SessionProjects): void {
  session.touch(CHANGING_CALL);
  for (const { root } of projects) projectFiles(session.workspace, root).touch(CHANGING_CALL);
}

/** Reads files and loads parsers, so that the transaction which follows only writes. */
export async function endingsOf(event: HookEvent, context: HookContext): Promise<Endings> {
  const session = filesOfSession(event, context);
  const calls = await digestedCalls(event);
  const around = await projectsOfEvent(session, event);
  const mayHaveChecks = event.ended.some(({ shell }) =>
    shell && around.projects.some(({ rules }) => mayRunCheck(shell, rules))
  );
  const checking = mayHaveChecks ? await import("./check_runs.ts") : undefined;
  const checks = await checking?.endedChecks(session, event.ended, event.cwd);
  const hasPending = around.projects.some(({ rules }) => rules.once.length > 0) &&
    event.ended.some((call) => session.writtenAt(pendingName(callKeyOf(event, call))) !== undefined);
  const guarded = hasPending
    ? (await import("./once_after.ts")).guardedEndings(session, event, around.projects)
    : undefined;
  if (around.projects.length > 0) {
    // Codex gives a late ending again with each event, and only the first time is news.
    const isNew = ({ key, late }: DigestedEnding): boolean => !late || session.writeOnce(`${nameFor(key)}.late`, null);
    if (calls.filter(({ step }) => step.changes).filter(isNew).length > 0) markChange(session, around);
  }
  return {
    session,
    around,
    async record(tx, before) {
      const { agent, remind } = await recordHookedCalls(
        tx,
        before,
        calls.map(({ late: _, ...call }) => call),
        policyOf(context.setup.settings.policy),
      );
      await guarded?.record(tx);
      const told = checks && await checking?.recordChecks(tx, agent, checks, context);
      return { agent, remind, forAgent: [], forPerson: [], ...told };
    },
    settle() {
      checks?.settle();
      guarded?.settle();
    },
  };
}
