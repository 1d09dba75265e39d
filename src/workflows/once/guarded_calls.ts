// Finds what a host's call would do under the once rules of the projects around it. It needs no store.
import type { ShellDialect, ShellLine } from "../../adapters/shell/command.ts";
import { plainlyEdits } from "../../adapters/shell/read_only.ts";
import { type Started, startedBy } from "../../adapters/shell/started.ts";
import type { OnceRule, Project } from "../../config/rules.ts";
import { type Match, matchOfCommand, matchOfTool } from "../../domain/once/matching.ts";
import { isInside } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import { realFolder, realPath } from "../projects/project.ts";

export interface GuardedCall extends Match {
  project: Project;
  rule: OnceRule;
  /** Absent for a tool's call. */
  command?: Started;
}

/** A project may lie inside another, as a worktree does. Of two rules with one name, the inner project's holds. */
function oneForEachRule(calls: GuardedCall[]): GuardedCall[] {
  const rank = ({ isOwnScript, project }: GuardedCall): number => (isOwnScript ? 1e6 : 0) + project.root.length;
  return [...new Map(calls.toSorted((a, b) => rank(a) - rank(b)).map((call) => [call.rule.name, call])).values()];
}

/** The projects that the first such folder lies in. What runs outside them all is still the session's work. */
function projectsAt(projects: Project[], ...folders: (string | undefined)[]): Project[] {
  const around = folders.map(realFolder).map((folder) =>
    projects.filter(({ root }) => folder && isInside(root, folder))
  );
  return around.find((found) => found.length > 0) ?? projects;
}

export function guardedToolCalls(
  projects: Project[],
  { server, tool }: { server: string; tool: string },
  input: unknown,
  cwd: string | undefined,
): GuardedCall[] {
  return oneForEachRule(
    projectsAt(projects, cwd).flatMap((project) =>
      project.rules.once.flatMap((rule) => {
        const match = matchOfTool(rule, server, tool, input);
        return match ? [{ ...match, project, rule }] : [];
      })
    ),
  );
}

function unguardable(why: string): Refusal {
  return new Refusal("OPERATION_UNGUARDABLE", `A command in this line may run only once, and ${why}`);
}

/** The checks are asked about before the line starts, and say nothing of what it then edits. */
function editsFilesBefore({ command }: GuardedCall, started: Started[]): boolean {
  return started.slice(0, started.indexOf(command as Started))
    .some(({ words, writesFile }) => plainlyEdits(words, writesFile));
}

export interface LineToGuard {
  line: string;
  dialect: ShellDialect;
  /** Where it starts, as far as is known. */
  folder: string | undefined;
  isFolderGuessed?: true;
}

/** Call it for a line that holds a rule's words. Throws OPERATION_UNGUARDABLE unless each would run once at most. */
export function guardedCommands(projects: Project[], shell: LineToGuard, read: ShellLine): GuardedCall[] {
  const started = startedBy(shell.line, shell.dialect, read);
  if (typeof started === "string") throw unguardable(`the line cannot be read: ${started}`);
  const calls = started.flatMap((command) => {
    const here = projectsAt(projects, command.folder, shell.folder);
    return oneForEachRule(projects.flatMap((project) => {
      const place = {
        root: project.root,
        folder: shell.isFolderGuessed ? undefined : command.folder,
        realPath: (path: string) => realPath(path).path,
      };
      return project.rules.once.flatMap((rule) => {
        const match = matchOfCommand(rule, command.words, place);
        return match && (match.isOwnScript || here.includes(project)) ? [{ ...match, project, rule, command }] : [];
      });
    }));
  });
  for (const call of calls) {
    const name = JSON.stringify(call.declared);
    if (call.command?.inLoop) throw unguardable(`${name} is in a loop or a function, or behind xargs`);
    if (call.rule.requires.length > 0 && editsFilesBefore(call, started)) {
      throw new Refusal("CHECKS_NOT_PASSED", `${name} needs checks, and this line edits files before it runs`, {
        next_action: "Run the rest of the line first, then the checks, then this command in a call of its own.",
      });
    }
    const same = calls.filter(({ identity, project }) => identity === call.identity && project === call.project);
    if (same.length > 1) throw unguardable(`${name} is there twice with the same arguments`);
  }
  return calls;
}
