// What surrounds a piece of a bash line while it is being walked.
import type { SyntaxNode } from "unbash";
import type { ShellCommand } from "./command.ts";
import { type Flow, joinFlows, returnTo, type State } from "./flow.ts";
import { Shell } from "./shell.ts";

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
  inPipe: boolean;
  inLoop: boolean;
  /** `set -e` may be suspended here, as it is after `if` and before `&&`. */
  inCondition: boolean;
  writesFile: boolean;
  /** The text was given to `sh`, which may not know bash's syntax. */
  mayBeDash: boolean;
}

/** The way back into the syntax, for a command that holds more of it. */
export interface Walker {
  walk(node: SyntaxNode, previous: Flow, scope: Scope): Flow;
  walkText(text: string, previous: Flow, scope: Scope): Flow;
  expand(node: SyntaxNode, state: State, scope: Scope): void;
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
    inPipe: false,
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
