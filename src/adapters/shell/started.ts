// Everything that a line may start. It is for guarding a command, where one too many is better than one too few.
import type { ShellCommand, ShellDialect, ShellLine, ShellWord } from "./command.ts";
import { MAX_NESTED_LINES, nestedLineIn } from "./invocations.ts";
import { readShellLine } from "./line.ts";
import { outlineOfPowerShell } from "./powershell_outline.ts";

export interface Started
  extends
    Pick<ShellCommand, "folder" | "background" | "inLoop" | "wrappers" | "exitZeroProvesSuccess" | "failureIsItsOwn"> {
  /** A variable that the line sets to plain text is replaced by that. Other expansions stay as they were written. */
  words: string[];
  /** By a redirection. Absent where that is not known. */
  writesFile?: boolean;
}

const NOTHING_PROVED = { exitZeroProvesSuccess: false, failureIsItsOwn: false };

/** In the outline of a PowerShell line, these show that some of it may run many times. */
const POWERSHELL_LOOP = /^(for|foreach|foreach-object|%|while|do)$/i;

function spelledOut({ words, assignments }: Pick<ShellCommand, "words" | "assignments">): string[] {
  const values = new Map(assignments.map(({ name, value }) => [name, value]));
  return words.flatMap(({ text, literal }: ShellWord, index) => {
    if (literal) return [text];
    const known = text.replace(
      /\$(\w+)|\$\{(\w+)\}/g,
      (written, bare, braced) => values.get(bare ?? braced) ?? written,
    );
    // A variable that stands for the program may hold its first arguments too.
    return index === 0 && /^\$\{?\w+\}?$/.test(text) ? known.split(" ") : [known];
  });
}

function commandsOf(line: string, dialect: ShellDialect, read: ShellLine): Started[] | string {
  if (read.readable) return read.commands.map((command) => ({ ...command, words: spelledOut(command) }));
  if (dialect === "bash") return read.reason;
  const outline = outlineOfPowerShell(line).map((words) =>
    words.map(({ text }) => text).filter((text) => text !== ")")
  );
  const inLoop = outline.some(([first]) => POWERSHELL_LOOP.test(first ?? ""));
  return outline.map((words) => ({
    words,
    folder: undefined,
    background: false,
    inLoop,
    wrappers: [],
    ...NOTHING_PROVED,
  }));
}

/** The commands, or why the line cannot be read. `read` is what `readShellLine` gave for it. */
export function startedBy(
  line: string,
  dialect: ShellDialect,
  read: ShellLine,
  depth = 0,
): Started[] | string {
  const commands = commandsOf(line, dialect, read);
  if (typeof commands === "string") return commands;
  const started: Started[] = [];
  for (const command of commands) {
    const nested = nestedLineIn(command.words);
    if (nested && depth === MAX_NESTED_LINES) return `it has lines inside lines over ${MAX_NESTED_LINES} deep`;
    const readInside = nested && readShellLine(nested.line, { folder: command.folder, dialect: nested.dialect });
    const inner = readInside ? startedBy(nested.line, nested.dialect, readInside, depth + 1) : [];
    if (typeof inner === "string") return inner;
    started.push(
      command,
      ...inner.map((one) => ({
        ...one,
        ...NOTHING_PROVED,
        background: one.background || command.background,
        inLoop: one.inLoop || command.inLoop,
      })),
    );
  }
  return started;
}
