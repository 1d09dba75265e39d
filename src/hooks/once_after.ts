// Records how guarded calls ended. One whose end is not certain stays open, which holds up its whole rule.
import { outcomeOfCommand } from "../adapters/shell/line.ts";
import { recordGuardedEnd } from "../domain/operations/guarded.ts";
import type { Transaction } from "../store/store.ts";
import { scanProject } from "../workflows/checks/project_files.ts";
import type { LocalFiles } from "../workflows/projects/local_files.ts";
import type { Project } from "../workflows/projects/project.ts";
import type { EndedCall, HookEvent } from "../hosts/event.ts";
import { callKeyOf, type Pending, pendingName } from "./once_pending.ts";

type Ending = Parameters<typeof recordGuardedEnd>[3];

function endingOf({ command }: Pending, call: EndedCall): Ending {
  if (call.neverRan) return { kind: "ended", outcome: "did-not-run" };
  if (call.stillRunning || command?.background) return { kind: "unanswered", cause: "it went on in the background" };
  if (call.output === undefined) return { kind: "unanswered", cause: "it was cut short, or the host stopped waiting" };
  if (!command) return { kind: "ended", outcome: call.outcome };
  return { kind: "ended", outcome: call.exitCode === undefined ? "unknown" : outcomeOfCommand(command, call.exitCode) };
}

function filesNow(session: LocalFiles, { root, rule }: Pending, projects: Project[]): string | undefined {
  const project = projects.find((one) => one.root === root);
  const patterns = project?.rules.once.find(({ name }) => name === rule)?.files;
  return project && scanProject(session.workspace, project).tree?.digest(patterns).digest;
}

export interface GuardedEndings {
  record(tx: Transaction): Promise<void>;
  /** Call it after the commit. */
  settle(): void;
}

/** Done before the transaction, because it may read a project's files. */
export function guardedEndings(session: LocalFiles, event: HookEvent, projects: Project[]): GuardedEndings {
  const ends = event.ended.flatMap((call) => {
    const key = callKeyOf(event, call);
    return (session.read<Pending[]>(pendingName(key)) ?? []).map((pending) => {
      const ending = endingOf(pending, call);
      // An end that is found late may have been followed by the agent's next edit.
      if (ending.kind === "ended" && !call.neverRan && !call.late) ending.files = filesNow(session, pending, projects);
      return { key, pending, ending, isLast: !call.stillRunning };
    });
  });
  return {
    async record(tx) {
      for (const { key, pending: { identity, rule }, ending } of ends) {
        await recordGuardedEnd(tx, { identity, guard: { rule } }, key, ending);
      }
    },
    settle() {
      for (const { key, isLast } of ends) if (isLast) session.remove(pendingName(key));
    },
  };
}
