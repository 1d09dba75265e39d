// The commands that a line may start. It is for guarding a command, where one too many is better than one too few.
import type { ReadLine, ShellCommand, ShellDialect } from "./command.ts";
import { type Piped, withFedScript } from "./fed_shells.ts";
import { programWordsOf, valuesIn } from "./invocations.ts";
import { outlineOfPowerShell } from "./powershell_outline.ts";
import { mayWriteFiles } from "./read_only.ts";

/** By name. The value is undefined where it is not plain text. */
export type Variables = Record<string, string | undefined>;

export interface Started
  extends
    Pick<ShellCommand, "folder" | "background" | "inLoop" | "wrappers" | "exitZeroProvesSuccess" | "failureIsItsOwn"> {
  /** A variable that is known to hold plain text is replaced by that. Other expansions stay as they were written. */
  words: string[];
  /** Those that the line certainly hands to it. */
  variables: Variables;
  /** Something that runs before it may change files. */
  followsWriter: boolean;
  /** Nothing runs after it, so a line that fails has either not reached it, or has failed in it. */
  isLast: boolean;
}

/** In the outline of a PowerShell line, these show that some of it may run many times. */
const POWERSHELL_LOOP = /^(for|foreach|foreach-object|%|while|do)$/i;

/** A command may be unable to run without one of these in its own line, so they are trusted to change no file. */
const PREPARES_SHELL = /^((source|\.) \S*(activate|nvm\.sh|\.cargo\/env|\.env[\w.]*)|nvm use.*)$/;

function spelledOut({ words, assignments }: ShellCommand, line: string, outer: Variables): string[] {
  const values = new Map([...Object.entries(outer), ...assignments.map(({ name, value }) => [name, value] as const)]);
  return words.flatMap(({ text, literal }, index) => {
    if (literal) return [text];
    const known = text.replace(
      /\$(\w+)|\$\{(\w+)(?::?-([^${}]*))?\}/g,
      (written, bare, braced, usual) => values.get(bare ?? braced) ?? (index === 0 ? usual : undefined) ?? written,
    );
    if (index === 0 && known === text) return programWordsOf(text, valuesIn(line));
    // A variable may hold the program with its first arguments, or several options.
    return /^\$\{?\w+\}?$/.test(text) && (index === 0 || known.startsWith("-")) ? known.split(/ +/) : [known];
  });
}

/** What can be made out of a line that cannot be read. */
export function roughlyStartedBy(line: string): Started[] {
  const values = valuesIn(line);
  const outline = outlineOfPowerShell(line).map((words) =>
    words.flatMap(({ text, literal }) => text === ")" ? [] : literal ? text : programWordsOf(text, values))
  );
  const inLoop = outline.some(([first]) => POWERSHELL_LOOP.test(first ?? ""));
  const unknown = { folder: undefined, background: false, exitZeroProvesSuccess: false, failureIsItsOwn: false };
  return outline.map((words, place) => (
    { ...unknown, words, inLoop, wrappers: [], variables: {}, followsWriter: place > 0, isLast: false }
  ));
}

/** The commands, or why the line cannot be read. `read` is what `readShellLine` gave for it. */
export function startedBy(
  line: string,
  dialect: ShellDialect,
  read: ReadLine,
  outer: Variables = {},
): Started[] | string {
  if (!read.readable) return dialect === "bash" ? read.reason : roughlyStartedBy(line);
  const { commands } = read;
  // A redirection of no command, as in `> file`, may stand anywhere.
  const firstWriter = read.writesFile && !commands.some(({ writesFile }) => writesFile)
    ? -1
    : commands.find((one) => mayWriteFiles(one) && !PREPARES_SHELL.test(one.words.map(({ text }) => text).join(" ")))
      ?.order ?? Infinity;
  const piped = (command: ShellCommand): Piped => ({ words: spelledOut(command, line, outer), input: command.input });
  const earlierInPipe = ({ pipe, order }: ShellCommand): Piped[] =>
    pipe === undefined ? [] : commands.slice(0, order).filter((one) => one.pipe === pipe).map(piped);
  return commands.map((command) => {
    const exported = command.assignments.filter(({ exported }) => exported).map(({ name, value }) => [name, value]);
    return {
      ...command,
      words: withFedScript(piped(command), () => earlierInPipe(command)),
      variables: { ...outer, ...Object.fromEntries(exported) },
      followsWriter: command.order > firstWriter,
      isLast: command === commands.at(-1) && command.pipe === undefined,
    };
  });
}
