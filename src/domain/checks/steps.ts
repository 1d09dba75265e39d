// Reads a declared command, and finds it again in an agent's line.
import { join, relative, resolve, sep } from "node:path";
import { type ReadableLine, readShellLine, type ShellCommand, type ShellDialect } from "../../adapters/shell/line.ts";
import type { Check, Step } from "../../config/rules.ts";

/** These start a command as it is. `sudo` and `xargs` do not: one changes its user, the other its arguments. */
const PLAIN_WRAPPERS = new Set(
  "bash builtin command dash env eval exec gtimeout nice nohup setsid sh stdbuf time timeout zsh".split(" "),
);

function movesOnly({ words }: ShellCommand): boolean {
  return words[0]?.text === "cd";
}

/** A variable that is not exported here may have been before the line, and by custom those are in capitals. */
function variablesOf({ assignments }: ShellCommand): string[] {
  const reaching = assignments.filter(({ name, exported }) => exported || name === name.toUpperCase());
  return reaching.map(({ name, value }) => `${name}=${value ?? "\0"}`).sort();
}

/** A word that the shell expands is marked, because `'*.js'` and `*.js` give a program other arguments. */
function wordsOf({ words, wrappers }: ShellCommand, dialect: ShellDialect): string[] {
  const texts = words.map(({ text, literal }) =>
    (literal ? "" : "\0") + (dialect === "powershell" ? text.replaceAll("\\", "/") : text)
  );
  return [...wrappers.filter((wrapper) => !PLAIN_WRAPPERS.has(wrapper)), ...texts];
}

/** The steps of a declared command, or why it cannot serve as a check. */
export function stepsOf(command: string): Step[] | string {
  const root = resolve("/project");
  const line = readShellLine(command, { folder: root, dialect: "bash" });
  if (!line.readable) return `it cannot be read as a shell command: ${line.reason}`;
  const commands = line.commands.filter((one) => !movesOnly(one));
  if (commands.length === 0) return "it runs nothing";
  if (!commands.every(({ exitZeroProvesSuccess }) => exitZeroProvesSuccess)) {
    return "its exit code would not show that all of it passed: join commands by &&, with no pipe, ; or ||";
  }
  if (commands.some(({ folder }) => folder === undefined || relative(root, folder).startsWith(".."))) {
    return "it may only cd to a plain path inside the project";
  }
  return commands.map((one) => ({
    words: wordsOf(one, "bash"),
    variables: variablesOf(one),
    folder: relative(root, one.folder as string).replaceAll(sep, "/"),
  }));
}

/** Where a line runs a check. */
export interface Occurrence {
  commands: ShellCommand[];
  /** False when the line does not show which folder it ran in. */
  isPlaced: boolean;
}

export interface Setting {
  root: string;
  dialect: ShellDialect;
  /** The path with its links resolved, or undefined if there is no such folder. */
  realFolder(path: string): string | undefined;
}

function sameList(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

function isStep(command: ShellCommand | undefined, step: Step, { root, dialect, realFolder }: Setting): boolean {
  if (!command || !sameList(wordsOf(command, dialect), step.words)) return false;
  if (!sameList(variablesOf(command), step.variables)) return false;
  if (command.folder === undefined) return true;
  const folder = realFolder(command.folder);
  return folder !== undefined && folder === realFolder(join(root, step.folder));
}

/** Every place where the line has the check's exact words, in the check's folder or in one that cannot be told. */
export function occurrencesOf(check: Check, line: ReadableLine, setting: Setting): Occurrence[] {
  const candidates = line.commands.filter((one) => !movesOnly(one));
  // The reader takes each `cd` to have worked.
  const movesWorked = line.foldersEntered.every((folder) => setting.realFolder(folder) !== undefined);
  return candidates.flatMap((_, start) => {
    const steps = check.spellings.find((spelling) =>
      spelling.every((step, index) => isStep(candidates[start + index], step, setting))
    );
    if (!steps) return [];
    const commands = candidates.slice(start, start + steps.length);
    return [{ commands, isPlaced: movesWorked && commands.every(({ folder }) => folder !== undefined) }];
  });
}
