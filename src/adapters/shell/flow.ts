// What is known at one point of a line, whichever way the shell got there. Where two ways meet, only what both know stays.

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
