// Reads a declared command, finds it again in an agent's line, and says what the rest of that line may do to its run.
import { basename, join, relative, resolve, sep } from "node:path";
import { hasTimeLimit } from "../../adapters/shell/command.ts";
import { type ReadableLine, readShellLine, type ShellCommand, type ShellDialect } from "../../adapters/shell/line.ts";
import { mayWriteFiles, plainlyEdits } from "../../adapters/shell/read_only.ts";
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
interface Found {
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
function findCheck(check: Check, line: ReadableLine, setting: Setting): Found[] {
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

/** What some commands of a line may do to files. `programs` may write some, and `edits` exist to. */
type Writers = "nothing" | "checks" | "programs" | "edits";

/** What a line says of one check in it. It holds none of the line's text, so it can be kept until the line ends. */
export interface PlannedRun {
  root: string;
  check: string;
  /** False when the line does not show which folder it runs in. */
  isPlaced: boolean;
  isBackground: boolean;
  /** Exit 0 of the line proves that it passed. */
  zeroIsItsOwn: boolean;
  /** It is started however the commands before it end. */
  certainlyRuns: boolean;
  /** Another exit code shows that it failed, unless that is a time limit's. */
  failureIsItsOwn: boolean;
  hasTimeLimit: boolean;
  /** The line ends by printing the check's exit code between these two texts. */
  printedCode?: [before: string, after: string];
  /** What runs before it starts, and what runs beside it or after it. */
  before: Writers;
  after: Writers;
  /** The files, relative to the root, that its output goes to. */
  logs: string[];
  /** What a JUnit report that is written during the line stands for. A `part` may be of a run that broke off. */
  report: "whole" | "part" | "may_be_anothers";
}

/** A name that people give to a command's output, and that no test reads. */
const LOG_NAME = /^[^/].*\.(log|txt|out|err|tap)$|^([^/].*\/)?[^./]+$/;

const textsOf = ({ words }: ShellCommand): string[] => words.map(({ text }) => text);

function writersAmong(commands: ShellCommand[], ofChecks: ShellCommand[]): Writers {
  if (commands.length === 0) return "nothing";
  const others = commands.filter((one) => !ofChecks.includes(one));
  if (others.length === 0) return "checks";
  return others.some((one) => plainlyEdits(textsOf(one), one.writesFile)) ? "edits" : "programs";
}

function reportOf(
  check: Check,
  own: ShellCommand[],
  earlier: ShellCommand[],
  ofChecks: ShellCommand[],
): PlannedRun["report"] {
  const name = basename(check.report ?? "").replace(/\*.*/, "");
  const mayHaveWritten = (command: ShellCommand): boolean => {
    const words = textsOf(command);
    const namesIt = words[0] !== "rm" && words.some((word) => word.includes(name));
    const isPartOfIt = own.some((one) => textsOf(one).slice(0, 2).every((word, index) => word === words[index]));
    return namesIt || isPartOfIt || command.writesFile || ofChecks.includes(command);
  };
  if (earlier.some(mayHaveWritten)) return "may_be_anothers";
  // One file for each class is written as the run goes, so a run that broke off leaves a set that reads as a pass.
  const mayBreakOff = own.some(({ wrappers, inLoop }) => hasTimeLimit(wrappers) || inLoop);
  return own.length === 1 && !mayBreakOff && !check.report?.includes("*") ? "whole" : "part";
}

/** The line's last two statements, where the second is an `echo` of an exit code. */
const ENDS_WITH_ECHO = /(?:^|[;\n]|&&)(?<statement>(?:[^;\n&]|>&)*)[;\n]\s*echo [^;\n|&<>]*;?\s*$/;

function printedCodeOf(own: ShellCommand[], line: ReadableLine, text: string): PlannedRun["printedCode"] {
  const [last, echo] = [own.at(-1) as ShellCommand, line.commands.at(-1) as ShellCommand];
  const statement = textsOf(echo)[0] === "echo" && !/\|\||!|\(/.test(text) &&
    ENDS_WITH_ECHO.exec(text.slice(-1000))?.groups?.statement;
  if (!statement || echo.words.every(({ literal }) => literal) || last.inLoop) return undefined;
  const piped = statement.split("|").length - 1;
  if (last.order + piped + 1 !== echo.order) return undefined;
  const [before, after, ...more] = textsOf(echo).slice(1).join(" ").split(piped > 0 ? "${PIPESTATUS[0]}" : "$?");
  return after === undefined || more.length > 0 || `${before}${after}`.includes("$")
    ? undefined
    : [before ?? "", after];
}

/** The code that the line printed for the check. Undefined if other output could be taken for it. */
export function printedCodeIn(output: string, { printedCode }: PlannedRun): number | undefined {
  if (!printedCode) return undefined;
  const pattern = new RegExp(`^${printedCode.map(RegExp.escape).join("(\\d{1,3})")}\\r?$`, "gm");
  const codes = new Set(output.matchAll(pattern).map(([, code]) => Number(code)));
  return codes.size === 1 ? [...codes][0] : undefined;
}

function planOf(
  check: Check,
  found: Found,
  ofChecks: ShellCommand[],
  line: ReadableLine,
  text: string,
): Omit<PlannedRun, "root"> {
  const own = found.commands;
  const [first, last] = [own[0] as ShellCommand, own.at(-1) as ShellCommand];
  const next = line.commands[last.order + 1];
  const isPipedToTee = next?.words[0]?.text === "tee" && text.match(/\btee\b/g)?.length === 1 &&
    /\|&?\s*tee\b/.test(text);
  const writers = line.commands.filter((one) =>
    !own.includes(one) && !(isPipedToTee && one === next) && mayWriteFiles(one)
  );
  const earlier = writers.filter(({ order }) => order < first.order);
  const later = writers.filter(({ order, background, inLoop, inPipe }) =>
    order > first.order || background || inLoop || (inPipe && first.inPipe)
  );
  // A redirection of no command, as in `> file`, may stand anywhere.
  const hasBareRedirection = line.writesFile && !line.commands.some(({ writesFile }) => writesFile);
  const redirected = own.some(({ writesFile }) => writesFile) ? [...text.matchAll(/>\s*["']?([^\s"';&|<>)]+)/g)] : [];
  const targets = [...redirected.map(([, target]) => target as string), ...isPipedToTee ? textsOf(next).slice(1) : []];
  const zeroIsItsOwn = own.every(({ exitZeroProvesSuccess }) => exitZeroProvesSuccess);
  // A check that is a chain has failed if the line is that chain alone, whichever of its steps it was.
  const isChainAlone = own.length > 1 && zeroIsItsOwn &&
    line.commands.every((one) => own.includes(one) || movesOnly(one));
  return {
    check: check.name,
    isPlaced: found.isPlaced,
    isBackground: own.some(({ background }) => background),
    zeroIsItsOwn,
    certainlyRuns: first.certainlyRuns,
    failureIsItsOwn: isChainAlone || own.some(({ failureIsItsOwn }) => failureIsItsOwn),
    hasTimeLimit: own.some(({ wrappers }) => hasTimeLimit(wrappers)),
    printedCode: printedCodeOf(own, line, text),
    before: hasBareRedirection ? "edits" : writersAmong(earlier, ofChecks),
    after: hasBareRedirection ? "edits" : writersAmong(later, ofChecks),
    // With another redirection in the line, a target may be that one's.
    logs: writers.some(({ writesFile }) => writesFile)
      ? []
      : targets.map((path) => path.replace(/^\.\//, "")).filter((path) => LOG_NAME.test(path)),
    report: later.length > 0 || hasBareRedirection ? "may_be_anothers" : reportOf(check, own, earlier, ofChecks),
  };
}

/** One for each of the checks that the line runs. If it runs one twice, the last time counts. */
export function plannedRuns(checks: Check[], line: ReadableLine, text: string, setting: Setting): PlannedRun[] {
  const all = checks.map((check) => ({ check, found: findCheck(check, line, setting) }));
  const ofChecks = all.flatMap(({ found }) => found.flatMap(({ commands }) => commands));
  return all.flatMap(({ check, found }) =>
    found.slice(-1).map((last) => ({ root: setting.root, ...planOf(check, last, ofChecks, line, text) }))
  );
}
