// Finds what a host's call would do under the once rules of the projects around it. It needs no store.
import { relative, sep } from "node:path";
import { withMembers } from "../../adapters/starts/folders.ts";
import { type Start, startsOf } from "../../adapters/starts/starts.ts";
import { mayHoldWords, type ReadLine, Unreadable } from "../../adapters/shell/command.ts";
import { coreOf } from "../../adapters/shell/launchers.ts";
import { roughlyStartedBy, startedBy } from "../../adapters/shell/started.ts";
import type { OnceRule, Project } from "../../config/rules.ts";
import { type Match, matchesOfCommands, matchOfTool } from "../../domain/once/matching.ts";
import type { HostCall, ShellLine } from "../../hosts/event.ts";
import { statIfPresent } from "../../platform/files.ts";
import { isInside } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import { checkoutOf, isLinkedWorktree } from "../../platform/repository.ts";
import { isSameRepository } from "../projects/identity.ts";
import { projectName, realFolder, realPath } from "../projects/project.ts";
import { isSameCall } from "./same_call.ts";

export interface GuardedCall extends Match {
  project: Project;
  rule: OnceRule;
}

/**
 * Whether a project's rules hold for what runs in a folder. What runs in no project and no other repository is still the
 * session's work. A repository that the project holds, as a submodule or below a folder that is none, is given instead.
 */
function reachOf({ root }: Project, folder: string | undefined, all: Project[]): boolean | string {
  if (folder === undefined) return true;
  const [own, other] = [checkoutOf(root), checkoutOf(folder)];
  const isWithin = isInside(root, folder);
  if (isWithin && own?.root === other?.root) return true;
  if (isWithin && other && !isLinkedWorktree(other)) {
    if (!own || statIfPresent(`${other.root}/.git`)?.isFile) return other.root;
  }
  const isAnothers = all.some((one) => isInside(one.root, folder) && checkoutOf(one.root)?.root === other?.root);
  if (isAnothers) return false;
  return !other || (own !== undefined && isSameRepository(own.root, other.root));
}

/** A project's worktrees are one project, and the one that the call is nearest to speaks for them. */
function withoutRepeats(calls: GuardedCall[]): GuardedCall[] {
  const rank = ({ isOwnScript, project }: GuardedCall): number => (isOwnScript ? 1e6 : 0) + project.root.length;
  const nameOf = ({ project, rule }: GuardedCall): string => `${projectName(project.root)}\n${rule.name}`;
  const isOutranked = (call: GuardedCall): boolean =>
    calls.some((other) =>
      other.project !== call.project && other.start?.written.join() === call.start?.written.join() &&
      other.start?.folder === call.start?.folder && nameOf(other) === nameOf(call) &&
      (rank(other) - rank(call) || other.project.root.localeCompare(call.project.root)) > 0
    );
  return calls.filter((call) => !isOutranked(call));
}

function guardedToolCalls(
  projects: Project[],
  mcp: NonNullable<HostCall["mcp"]>,
  input: unknown,
  cwd: string | undefined,
): GuardedCall[] {
  return withoutRepeats(
    projects.filter((project) => reachOf(project, realFolder(cwd), projects)).flatMap((project) =>
      project.rules.once.flatMap((rule) => {
        const match = matchOfTool(rule, mcp, input);
        return match ? [{ ...match, project, rule }] : [];
      })
    ),
  );
}

function unguardable(why: string): Refusal {
  return new Refusal("OPERATION_UNGUARDABLE", `A command in this line may run only once, and ${why}`);
}

function callsAmong(projects: Project[], shell: ShellLine, startsIn: (project: Project) => Start[]): GuardedCall[] {
  return withoutRepeats(projects.flatMap((project) => {
    const { root, rules: { once } } = project;
    const place = { root, isFolderGuessed: shell.isFolderGuessed, realPath: (path: string) => realPath(path).path };
    const starts = startsIn(project);
    return once.flatMap((rule) =>
      matchesOfCommands(rule, starts, place).flatMap((match) => {
        const folder = realFolder(match.start?.folder) ?? realFolder(shell.folder);
        const reach = match.isOwnScript || reachOf(project, folder, projects);
        if (typeof reach === "boolean") return reach ? [{ ...match, project, rule }] : [];
        const inner = relative(root, reach).replaceAll(sep, "/");
        return [{ ...match, project, rule, readings: match.readings.map((one) => ({ ...one, repository: inner })) }];
      })
    );
  }));
}

/** Throws OPERATION_UNGUARDABLE if the line cannot be read, and seems to hold a guarded command. */
function guardedCommands(projects: Project[], shell: ShellLine, read: ReadLine): GuardedCall[] {
  const { line, dialect } = shell;
  const startsIn = (commands: Parameters<typeof startsOf>[0]) => ({ root, rules }: Project): Start[] =>
    startsOf(commands, rules.wrappers, shell.folder ?? root);
  try {
    const started = startedBy(line, dialect, read);
    if (typeof started === "string") throw new Unreadable(started);
    return callsAmong(projects, shell, startsIn(started));
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const declared = projects.flatMap(({ rules }) => rules.once).flatMap(({ commands }) => commands);
    const lower = line.toLowerCase();
    const seemsGuarded = (): boolean => {
      try {
        return callsAmong(projects, shell, startsIn(roughlyStartedBy(line))).length > 0;
      } catch (inner) {
        if (inner instanceof Unreadable) return false;
        throw inner;
      }
    };
    const holdsWords = declared.some((words) => mayHoldWords(lower, coreOf(words).map((word) => word.toLowerCase())));
    if (holdsWords || seemsGuarded()) throw unguardable(`the line cannot be read: ${error.message}`);
    return [];
  }
}

/** `read` is the call's line, if it has one. It throws as `guardedCommands` does. */
export async function guardedIn(
  projects: Project[],
  { shell, mcp, input }: HostCall,
  read: ReadLine | undefined,
  cwd: string | undefined,
): Promise<GuardedCall[]> {
  if (shell && read) return await withMembers(() => guardedCommands(projects, shell, read));
  return mcp ? guardedToolCalls(projects, mcp, input, cwd) : [];
}

/** Throws unless each of the calls would run once at most, on the files that its checks were asked about. */
export function refuseUnguardable(calls: GuardedCall[]): void {
  for (const [place, { declared, start, rule, project, readings }] of calls.entries()) {
    const name = JSON.stringify(declared);
    if (start?.inLoop) throw unguardable(`${name} is in a loop or a function, or behind xargs`);
    if (rule.requires.length > 0 && start?.followsWriter) {
      throw new Refusal("CHECKS_NOT_PASSED", `${name} needs checks, and this line may change files before it runs`, {
        next_action: "Run the rest of the line first, then the checks, then this command in a call of its own.",
      });
    }
    const isRepeated = calls.slice(0, place).some((other) =>
      other.rule === rule && other.project === project &&
      other.readings.some((one) => readings.some((own) => isSameCall(rule, one, own)))
    );
    if (isRepeated) throw unguardable(`${name} is there twice, with arguments that count as the same`);
  }
}
