// What is known of a shell line once it has been read: its commands and their words. docs/reference/shell.md gives the reasons
// and the assumptions.
import type { Assignment, CommandArgument, Redirection, WordPart } from "unbash";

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

/** Expansions stay as they were written. A `literal` text has none. */
export type ShellInput = { file: string } | { text: string; literal?: boolean };

export interface ShellCommand {
  /** Its place among the line's commands, from 0. A substitution comes before the command that uses it. */
  order: number;
  /** The program and its arguments, without wrappers, assignments and redirections. */
  words: ShellWord[];
  /** What it runs behind, outermost first: `timeout`, `sudo`, `bash`, `eval` and the like. */
  wrappers: string[];
  /** The variables that the line may have set by the time it runs, oldest first. */
  assignments: ShellAssignment[];
  /** What its own redirections give to its standard input. */
  input?: ShellInput;
  /** Where it runs, if the line's `foldersEntered` exist. Undefined when that cannot be told. */
  folder: string | undefined;
  background: boolean;
  /** Equal for the commands of one pipe, which all run at once. Absent outside a pipe. */
  pipe?: number;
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

export type ReadLine = ReadableLine | UnreadableLine;

export function hasTimeLimit(wrappers: string[]): boolean {
  return wrappers.includes("timeout") || wrappers.includes("gtimeout");
}

/** 124 and 137 are a time-out. 125 to 127 may be the trouble of `timeout` itself, which macOS does not even have. */
export const TIME_OUT_CODES = [124, 125, 126, 127, 137];

export type ExitEvidence = Pick<ShellCommand, "exitZeroProvesSuccess" | "failureIsItsOwn" | "wrappers">;

/** What the exit code of a whole line shows of one of its commands. */
export function outcomeOfCommand(command: ExitEvidence, exitCode: number): "succeeded" | "failed" | "unknown" {
  if (exitCode === 0) return command.exitZeroProvesSuccess ? "succeeded" : "unknown";
  const mayHaveTimedOut = hasTimeLimit(command.wrappers) && TIME_OUT_CODES.includes(exitCode);
  return command.failureIsItsOwn && !mayHaveTimedOut ? "failed" : "unknown";
}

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

/** The shells whose lines are read as bash, by the names that `fileNameOf` gives. */
export const POSIX_SHELL = /^(ba|da|z)?sh$/;

const NOT_FILES = /^\/dev\/(null|stdout|stderr|tty|fd\/[12])$/;

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteral);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted";
}

function isPathPattern(part: WordPart, index: number): boolean {
  // Braces at the start of a word could spell an option.
  if (part.type === "BraceExpansion") return index > 0 && !/[$`]/.test(part.text);
  return part.type === "Glob" ? (part.parts ?? []).every(isLiteral) : isLiteral(part);
}

export function wordOf(word: CommandArgument): ShellWord {
  if (word.type === "Assignment") {
    const { name, value } = assignmentOf(word, false);
    return {
      text: value === undefined ? word.text : `${name}=${value}`,
      literal: value !== undefined,
      pathPattern: false,
    };
  }
  const parts = word.parts ?? [];
  const literal = parts.every(isLiteral) && !/^(\w+=)?~/.test(word.text);
  return { text: word.value, literal, pathPattern: !literal && parts.every(isPathPattern) };
}

export function assignmentOf({ name, value, append, index }: Assignment, exported: boolean): ShellAssignment {
  const word = value.type === "Word" && !append && !index ? wordOf(value) : undefined;
  return { name, value: word?.literal ? word.text : undefined, exported };
}

/** Reads a word such as `CI=1`, as `env` and `export` take it. */
export function assignmentIn(word: ShellWord, exported: boolean): ShellAssignment | undefined {
  const [, name, value] = /^([A-Za-z_]\w*)\+?=(.*)$/s.exec(word.text) ?? [];
  return name === undefined ? undefined : { name, value: word.literal ? value : undefined, exported };
}

export function writesFile(redirection: Redirection): boolean {
  if (redirection.type !== "Redirect" || !redirection.operator.includes(">")) return false;
  const target = redirection.target && wordOf(redirection.target);
  if (!target?.literal) return true;
  const copiesDescriptor = redirection.operator === ">&" && /^(\d+-?|-)$/.test(target.text);
  return !copiesDescriptor && !NOT_FILES.test(target.text);
}

export function inputOf(redirections: readonly Redirection[]): ShellInput | undefined {
  const input = redirections.findLast(({ operator }) => operator.startsWith("<"));
  if (input?.type === "HereDoc") {
    const { text } = input.body;
    return { text, literal: input.delimiter?.quoted || !/[$`\\]/.test(text) };
  }
  if (!input?.target) return undefined;
  const { text, literal } = wordOf(input.target);
  return input.type === "HereString" ? { text, literal } : { file: text };
}

/** Whether the line holds all of these words, however it quotes them. It may still only mention them. */
export function mayHoldWords(line: string, words: string[]): boolean {
  const bare = (text: string): string => text.replace(/\\\n|["'\\/\0$]/g, "");
  const text = bare(line);
  return words.every((word) => text.includes(bare(word)));
}
