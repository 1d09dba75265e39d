// Reads the simple PowerShell lines: plain and quoted words, in commands joined by `|`, `;` or `&&`.
import { isAbsolute, resolve } from "node:path";
import { literalWord, type ReadableLine, SHELL_LIMITS, type ShellWord, Unreadable } from "./command.ts";

/** PowerShell also takes typographic quotes and dashes for syntax, so they are left out with the rest of it. */
const TOKEN =
  /[ \t]*(?:(?<separator>&&|[|;\n])|(?:2>&1|'(?<single>[^'‘-‛]*)'|"(?<double>[^"$`“-„]*)"|(?<bare>[\p{L}\p{N}_./\\:=+*?~,-]+))(?=[ \t|;\n]|&&|$))/guy;

const KEYWORDS = /^(\.|exit|return|throw|break|continue|if|for|foreach|while|do|switch|try|trap|function|filter)$/i;
const CHANGES_FOLDER = /^(cd|cd\.\.|cd\\|chdir|sl|pushd|popd|(set|push|pop)-location|[a-z]:|.*\.ps1)$/i;

const ENTERS_FOLDER = /^(cd|chdir|sl|pushd|(set|push)-location)$/i;

const notSimple = (): Unreadable => new Unreadable("it is more than a simple PowerShell line");

function splitIntoCommands(line: string): ShellWord[][] {
  const commands: ShellWord[][] = [[]];
  let end = 0;
  let count = 0;
  for (const token of line.matchAll(TOKEN)) {
    if (++count > SHELL_LIMITS.words) throw new Unreadable(`it has more than ${SHELL_LIMITS.words} words`);
    end = token.index + token[0].length;
    const { separator, single, double, bare } = token.groups!;
    const words = commands.at(-1)!;
    // A command starts with a name. A quoted text or a number in its place is an expression.
    if (words.length === 0 && (!bare || !/^[\p{L}._\\/]/u.test(bare) || KEYWORDS.test(bare))) throw notSimple();
    const quoted = single ?? double;
    if (separator) commands.push([]);
    else if (quoted !== undefined) words.push(literalWord(quoted));
    else if (bare) {
      words.push(/^~|[*?]/.test(bare) ? { text: bare, literal: false, pathPattern: true } : literalWord(bare));
    }
    if (commands.length > SHELL_LIMITS.commands) {
      throw new Unreadable(`it has more than ${SHELL_LIMITS.commands} commands`);
    }
  }
  if (end < line.length || commands.at(-1)!.length === 0) throw notSimple();
  return commands;
}

/** Each is taken from the one before, as if every move succeeded. */
function foldersEnteredBy(commands: ShellWord[][], start: string | undefined): string[] {
  const entered: string[] = [];
  for (const [name, ...args] of commands) {
    const target = args.find(({ text }) => !text.startsWith("-"));
    if (!ENTERS_FOLDER.test(name!.text) || !target?.literal) continue;
    const [from, path] = [entered.at(-1) ?? start, target.text.replaceAll("\\", "/")];
    if (from !== undefined || isAbsolute(path)) entered.push(resolve(from ?? "", path));
  }
  return entered;
}

export function readPowerShell(line: string, folder: string | undefined): ReadableLine {
  const commands = splitIntoCommands(line.replaceAll("\r\n", "\n").trim());
  const firstMove = commands.findIndex(([name]) => CHANGES_FOLDER.test(name!.text));
  const alone = commands.length === 1;
  return {
    readable: true,
    commands: commands.map((words, order) => ({
      order,
      words,
      wrappers: [],
      assignments: [],
      folder: firstMove === -1 || order <= firstMove ? folder : undefined,
      background: false,
      inPipe: line.includes("|"),
      inLoop: false,
      writesFile: false,
      exitZeroProvesSuccess: alone,
      // With `2>&1`, Windows PowerShell takes any text on standard error for a failure.
      failureIsItsOwn: alone && !line.includes("2>&1"),
      certainlyRuns: order === 0,
    })),
    foldersEntered: foldersEnteredBy(commands, folder),
    writesFile: false,
  };
}
