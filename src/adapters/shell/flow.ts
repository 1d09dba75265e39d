// What is known at one point of a bash line, whichever way the shell got there, and what surrounds that point. Where
// two ways meet, only what both know stays.
import type { ShellAssignment, ShellCommand } from "./command.ts";

/** A set of commands: bit N stands for the command whose `order` is N. */
export type CommandSet = bigint;

export const only = (order: number): CommandSet => 1n << BigInt(order);

/** Whether a point is reached: ordinarily, only after a preparation such as a `cd` has failed, or not at all. */
type Reach = "ordinarily" | "after a mishap" | "never";

/** Undefined stands for "may be on or off". */
export interface ShellOptions {
  errexit: boolean | undefined;
  nounset: boolean | undefined;
  pipefail: boolean | undefined;
}

export interface State {
  reach: Reach;
  started: CommandSet;
  passed: CommandSet;
  failed: CommandSet;
  folder: string | undefined;
  /** Where `popd` leads, the nearest last. */
  pushedFolders: (string | undefined)[];
  options: ShellOptions;
}

/** The states after a piece of a line, by its exit code. */
export interface Flow {
  zero: State;
  nonZero: State;
}

export const DEFAULT_OPTIONS: ShellOptions = { errexit: false, nounset: false, pipefail: false };
const UNKNOWN_OPTIONS: ShellOptions = { errexit: undefined, nounset: undefined, pipefail: undefined };

export function firstState(folder: string | undefined): State {
  return {
    reach: "ordinarily",
    started: 0n,
    passed: 0n,
    failed: 0n,
    folder,
    pushedFolders: [],
    options: DEFAULT_OPTIONS,
  };
}

export const never = (state: State): State => ({ ...state, reach: "never" });
export const mishap = (state: State): State => state.reach === "never" ? state : { ...state, reach: "after a mishap" };
export const lost = (state: State): State => ({
  ...state,
  folder: undefined,
  pushedFolders: [],
  options: UNKNOWN_OPTIONS,
});

export const succeeds = (state: State): Flow => ({ zero: state, nonZero: never(state) });
export const fails = (state: State): Flow => ({ zero: never(state), nonZero: state });
export const endsEitherWay = (state: State): Flow => ({ zero: state, nonZero: state });
export const goesNowhere = (state: State): Flow => endsEitherWay(never(state));

const agreed = <T>(one: T, other: T): T | undefined => one === other ? one : undefined;

export function join(one: State, other: State): State {
  if (other.reach === "never") return one;
  if (one.reach === "never") return other;
  // A mishap counts against a pass, since a false pass is the worst mistake. Everything else assumes that there is none.
  const passed = one.passed & other.passed;
  const options = {
    errexit: agreed(one.options.errexit, other.options.errexit),
    nounset: agreed(one.options.nounset, other.options.nounset),
    pipefail: agreed(one.options.pipefail, other.options.pipefail),
  };
  if (one.reach !== other.reach) return { ...(one.reach === "ordinarily" ? one : other), passed, options };
  return {
    reach: one.reach,
    started: one.started & other.started,
    passed,
    failed: one.failed & other.failed,
    folder: agreed(one.folder, other.folder),
    pushedFolders: agreed(one.pushedFolders, other.pushedFolders) ?? [],
    options,
  };
}

export function joinFlows(one: Flow, other: Flow): Flow {
  return { zero: join(one.zero, other.zero), nonZero: join(one.nonZero, other.nonZero) };
}

/** The state for a command that follows whatever the exit code was. */
export const regardless = ({ zero, nonZero }: Flow): State => join(zero, nonZero);

/** Back in the parent of a subshell: what ran is kept, and the folder and options are the parent's again. */
export function returnTo({ folder, pushedFolders, options }: State, { zero, nonZero }: Flow): Flow {
  return {
    zero: { ...zero, folder, pushedFolders, options },
    nonZero: { ...nonZero, folder, pushedFolders, options },
  };
}

/** One shell process: the line's own, a subshell or a `bash -c`. It holds what outlasts a single command. */
export class Shell {
  /** The ways in which it can end before its last command. */
  earlyEnds: Flow;
  assignments: ShellAssignment[];
  /** An `exec > file` has sent its output to a file. */
  writesFile: boolean;
  /** How often its folder or options may have changed. A loop that changes them starts each round differently. */
  changes = 0;

  constructor(start: State, parent?: Shell) {
    this.earlyEnds = goesNowhere(start);
    this.assignments = parent?.assignments ?? [];
    this.writesFile = parent?.writesFile ?? false;
  }

  assign(assignments: ShellAssignment[]): void {
    this.assignments = [...this.assignments, ...assignments];
  }

  mayEnd(flow: Flow): void {
    this.earlyEnds = joinFlows(this.earlyEnds, flow);
  }

  /** Code that we cannot see runs in this shell. It may exit with any code, so nothing after it is ever proved. */
  runUnseenCode(state: State): Flow {
    this.mayEnd(endsEitherWay(state));
    this.changes++;
    return endsEitherWay(lost(state));
  }
}

/** What has been found in the whole line so far. */
interface Findings {
  commands: ShellCommand[];
  foldersEntered: Set<string>;
  functions: Set<string>;
  writesFile: boolean;
  /** Commands and groups of them, counted against the limit. */
  steps: number;
  /** Words, assignments and redirections, counted likewise. */
  words: number;
  /** Of all substitutions. The parser reads a character again for each one that it stands in. */
  substitutedCharacters: number;
}

export interface Scope {
  line: Findings;
  shell: Shell;
  depth: number;
  wrappers: string[];
  background: boolean;
  pipe?: number;
  inLoop: boolean;
  /** `set -e` may be suspended here, as it is after `if` and before `&&`. */
  inCondition: boolean;
  writesFile: boolean;
  /** The text was given to `sh`, which may not know bash's syntax. */
  mayBeDash: boolean;
}

export function newScope(start: State): Scope {
  return {
    line: {
      commands: [],
      foldersEntered: new Set(),
      functions: new Set(),
      writesFile: false,
      steps: 0,
      words: 0,
      substitutedCharacters: 0,
    },
    shell: new Shell(start),
    depth: 0,
    wrappers: [],
    background: false,
    inLoop: false,
    inCondition: false,
    writesFile: false,
    mayBeDash: false,
  };
}

/** Walks a piece in a process of its own, where an `exit` or a `cd` does not reach the parent. */
export function inSubshell(state: State, scope: Scope, walkInside: (scope: Scope) => Flow): Flow {
  const shell = new Shell(state, scope.shell);
  const flow = walkInside({ ...scope, shell });
  return returnTo(state, joinFlows(flow, shell.earlyEnds));
}
