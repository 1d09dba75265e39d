// What every event that brings ended calls does with them, whether it follows a tool, a turn or a session.
import { policyOf } from "../config/policy.ts";
import { isInside } from "../platform/paths.ts";
import type { Transaction } from "../store/store.ts";
import type { Agent } from "../workflows/agents/agent_stream.ts";
import { CHANGING_CALL, EDITED_SUFFIX, WORKED_SUFFIX } from "../workflows/checks/turn_marks.ts";
import { type LocalFiles, nameFor } from "../workflows/projects/local_files.ts";
import { ofProject, realFolder } from "../workflows/projects/project.ts";
import { projectsAround, type SessionProjects } from "../workflows/projects/session_projects.ts";
import { recordHookedCalls } from "../workflows/verdicts/record_hooked_calls.ts";
import type { HookContext } from "./context.ts";
import { digestedCalls, type DigestedEnding } from "./ended_calls.ts";
import type { HookEvent } from "./events.ts";
import { callKeyOf, pendingName } from "./once_pending.ts";
import { filesOfSession, projectsOfLine } from "./project_lines.ts";
import { mayRunCheck } from "./relevance.ts";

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

/** A line may have entered a project, which is then among the session's. */
async function projectsOfEvent(session: LocalFiles, { ended, cwd }: HookEvent): Promise<SessionProjects> {
  for (const { shell, late } of ended) if (shell && !late) await projectsOfLine(session, shell, cwd);
  return await projectsAround(session, [cwd]);
}

/** An edit is taken to be in the project that the session is in, which `projectsAround` gives first. */
function markEdit(session: LocalFiles, { ended, cwd }: HookEvent, { projects: [project] }: SessionProjects): void {
  const hasEdited = ended.some(({ kind, outcome }) => kind === "edit" && outcome === "succeeded");
  if (!hasEdited || !project || !isInside(project.root, realFolder(cwd) ?? "")) return;
  for (const suffix of [EDITED_SUFFIX, WORKED_SUFFIX]) session.touch(ofProject(project.root, suffix));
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
    markEdit(session, event, around);
    // Codex gives a late ending again with each event, and only the first time is news.
    const isNew = ({ key, late }: DigestedEnding): boolean => !late || session.writeOnce(`${nameFor(key)}.late`, null);
    if (calls.filter(({ step }) => step.changes).filter(isNew).length > 0) session.touch(CHANGING_CALL);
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
