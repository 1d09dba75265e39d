// What is known of a shell line once it has been read. docs/shell.md gives the reasons and the assumptions.

export type ShellDialect = "bash" | "powershell";

export interface ShellWord {
  /** The word without its quotes. Expansions stay as they were written. */
  text: string;
  /** The program receives exactly `text`. */
  literal: boolean;
  /** The word is not literal only because it stands for paths, as `src/*.ts` and `~/notes` do. */
  pathPattern: boolean;
}

export interface ShellAssignment {
  name: string;
  /** Undefined when the value is not literal, or the variable is removed. */
  value: string | undefined;
  /** False for a bare `NAME=value;`, which reaches later commands only if the name was exported before the line. */
  exported: boolean;
}

export interface ShellCommand {
  /** Its place among the line's commands, from 0. A substitution comes before the command that uses it. */
  order: number;
  /** The program and its arguments, without wrappers, assignments and redirections. */
  words: ShellWord[];
  /** What it runs behind, outermost first: `timeout`, `sudo`, `bash`, `eval` and the like. */
  wrappers: string[];
  /** The variables that the line may have set by the time it runs, oldest first. */
  assignments: ShellAssignment[];
  /** Where it runs, if the line's `foldersEntered` exist. Undefined when that cannot be told. */
  folder: string | undefined;
  background: boolean;
  /** The commands of a pipe all run at once. */
  inPipe: boolean;
  /** It may run many times: in a loop, a function or a trap, or behind `xargs`. */
  inLoop: boolean;
  /** It, or a group around it, redirects into a file. */
  writesFile: boolean;
  /** Exit 0 of the line proves that it ran and exited 0. This holds even when a `cd` or a redirection fails. */
  exitZeroProvesSuccess: boolean;
  /**
   * Any other exit of the line proves that it ran and failed, if the line's preparations work: `foldersEntered` exist,
   * redirections open, and wrappers start their command. `outcomeOfCommand` also allows for `timeout`.
   */
  failureIsItsOwn: boolean;
  /** It is started however the other commands end, if the line's preparations work. */
  certainlyRuns: boolean;
}

export interface ReadableLine {
  readable: true;
  commands: ShellCommand[];
  /** The targets of literal `cd`s, which are taken to exist. A caller that relies on a `folder` can look. */
  foldersEntered: string[];
  /** Something redirects into a file, with a command or, like `> log`, without one. */
  writesFile: boolean;
}

export interface UnreadableLine {
  readable: false;
  reason: string;
}

export type ShellLine = ReadableLine | UnreadableLine;

export const SHELL_LIMITS = { characters: 1_048_576, commands: 1000, words: 10_000, depth: 64, substitutions: 2000 };

/** Abandons a reading. The message is the reason that the caller gets. */
export class Unreadable extends Error {}

export const literalWord = (text: string): ShellWord => ({ text, literal: true, pathPattern: false });

/** The name of an installed program. A project's own `./env` or `bin/cat` could do anything, and has none. */
export function programName(word: ShellWord | undefined): string | undefined {
  if (!word?.literal) return undefined;
  const name = word.text.replace(/^(\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\//, "");
  return name.includes("/") ? undefined : name;
}

/** A program's name in lower case, without its folder or the ending of a Windows executable. */
export function fileNameOf(path: string): string {
  return path.split(/[\\/]/).at(-1)!.toLowerCase().replace(/\.(exe|cmd|ps1)$/, "");
}
