// Finds where a line starts one program, however it is spelled, and with which arguments.
import { fileNameOf, POSIX_SHELL, type ReadLine, type ShellDialect, type ShellWord } from "./command.ts";
import { readShellLine } from "./line.ts";
import { outlineOfPowerShell } from "./powershell_outline.ts";

/** Takes a name as `fileNameOf` gives it. */
export type IsProgram = (fileName: string) => boolean;

/** Runtimes and package managers, which start the script or the package that they are given. */
const RUNNERS = /^(deno|dx|node|bunx?|npm|npx|pnpm|pnpx|yarn)$/;
const RUNNER_VERBS = /^(run|x|exec|dlx)$/;
const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;

/** Programs that run their arguments as a line, after the option if they have one. */
const INTERPRETERS: { name: RegExp; option?: RegExp; dialect: ShellDialect }[] = [
  { name: POSIX_SHELL, option: /^-[a-z]*c$/, dialect: "bash" },
  { name: /^eval$/, dialect: "bash" },
  { name: /^(pwsh|powershell)$/, option: /^-c(ommand)?$/i, dialect: "powershell" },
  { name: /^(iex|invoke-expression)$/, dialect: "powershell" },
  // Its plain lines split as PowerShell's do.
  { name: /^cmd$/, option: /^\/\/?[ck]$/i, dialect: "powershell" },
];
const MAX_NESTED_LINES = 3;

/** The line that these words give to an interpreter, with its variables left as they were written. */
export function nestedLineIn([first = "", ...rest]: string[]): { line: string; dialect: ShellDialect } | undefined {
  const interpreter = INTERPRETERS.find(({ name }) => name.test(fileNameOf(first)));
  if (!interpreter) return undefined;
  const start = interpreter.option ? rest.findIndex((word) => interpreter.option?.test(word)) + 1 : 0;
  return interpreter.option && start === 0
    ? undefined
    : { line: rest.slice(start).join(" "), dialect: interpreter.dialect };
}

const ASSIGNMENT = /\b(\w+) ?= ?(?:'([^']*)'|"([^"]*)"|(\$\([^()]*\)|[^\s;&|]+))/g;

/** Each variable's last value as it was written. The reader gives only literal ones, and a path often starts with `~`. */
export function valuesIn(line: string): Map<string | undefined, string | undefined> {
  return new Map(line.matchAll(ASSIGNMENT).map(([, name, single, double, bare]) => [name, single ?? double ?? bare]));
}

/** Puts a variable's value in its place, and takes `$(which NAME)` for the name. */
export function programWordsOf(text: string, values: ReturnType<typeof valuesIn>): string[] {
  const value = values.get(/^\$\{?(\w+)\}?$/.exec(text)?.[1]) ?? text;
  const [, located] = /^(?:\$\(|`)(?:which|command -v) ([^\s)`]+)[)`]$/.exec(value) ?? [];
  if (located) return [located];
  const words = value.split(" ");
  return RUNNERS.test(fileNameOf(words[0]!)) ? words : [value];
}

/** A shell runs the lines that come before one with a syntax error, so a rough outline of those is better than nothing. */
function commandsOf(line: string, dialect: ShellDialect, read: ReadLine): ShellWord[][] {
  return read.readable && dialect === "bash" ? read.commands.map(({ words }) => words) : outlineOfPowerShell(line);
}

/** A runner's options are not known, so a word that follows one may be its value or the program. */
function startsBehindRunner(words: string[], isProgram: IsProgram): string[][] {
  const starts: string[][] = [];
  for (const [index, word] of words.entries()) {
    if (word.startsWith("-") || RUNNER_VERBS.test(word)) continue;
    if (isProgram(fileNameOf(word.replace(/^npm:/, "")))) starts.push(words.slice(index + 1));
    const mayBeValue = /^--?\w[\w-]*$/.test(words[index - 1] ?? "") && !SCRIPT_FILE.test(word);
    if (!mayBeValue || starts.length > 1) break;
  }
  return starts;
}

/** The arguments of each start of the program. A mention is no start. `read` is what `readShellLine` gave for the line. */
export function invocationsIn(
  line: string,
  dialect: ShellDialect,
  read: ReadLine,
  isProgram: IsProgram,
  depth = 0,
): string[][] {
  const values = valuesIn(line);
  return commandsOf(line, dialect, read).flatMap((words) => {
    const [first = "", ...rest] = words.flatMap(({ text, literal }) => literal ? [text] : programWordsOf(text, values));
    const name = fileNameOf(first);
    if (isProgram(name)) return [rest];
    if (RUNNERS.test(name)) return startsBehindRunner(rest, isProgram);
    const nested = depth < MAX_NESTED_LINES && nestedLineIn([first, ...rest]);
    if (!nested) return [];
    const inner = readShellLine(nested.line, { folder: undefined, dialect: nested.dialect });
    return invocationsIn(nested.line, nested.dialect, inner, isProgram, depth + 1);
  });
}
