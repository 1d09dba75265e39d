// Reads a command that a project declares as a check. What this gives is part of the check's key in the record, so a
// change here would lose every stored run.
import { relative, resolve, sep } from "node:path";
import { PLAIN_WRAPPERS } from "../../adapters/scripts/steps.ts";
import { readShellLine, type ShellCommand } from "../../adapters/shell/line.ts";
import type { Step as DeclaredStep } from "../../config/rules.ts";

function movesOnly({ words }: ShellCommand): boolean {
  return words[0]?.text === "cd";
}

/** A variable that is not exported here may have been before the line, and by custom those are in capitals. */
function variablesOf({ assignments }: ShellCommand): string[] {
  const reaching = assignments.filter(({ name, exported }) => exported || name === name.toUpperCase());
  return reaching.map(({ name, value }) => `${name}=${value ?? "\0"}`).sort();
}

/** A word that the shell expands is marked, because `'*.js'` and `*.js` give a program other arguments. */
function wordsOf({ words, wrappers }: ShellCommand): string[] {
  const texts = words.map(({ text, literal }) => literal ? text : `\0${text}`);
  return [...wrappers.filter((wrapper) => !PLAIN_WRAPPERS.has(wrapper)), ...texts];
}

/** The steps of a declared command, or why it cannot serve as a check. */
export function declaredSteps(command: string): DeclaredStep[] | string {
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
    words: wordsOf(one),
    variables: variablesOf(one),
    folder: relative(root, one.folder as string).replaceAll(sep, "/"),
  }));
}
