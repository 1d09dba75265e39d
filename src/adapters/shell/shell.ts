import type { ShellAssignment } from "./command.ts";
import { endsEitherWay, type Flow, goesNowhere, joinFlows, lost, type State } from "./flow.ts";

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
