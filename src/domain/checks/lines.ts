// What a line says of the checks that it runs: what its exit code and its output can show of each, and what the rest of
// the line may do to their files.
import { basename } from "node:path";
import type { Extent } from "../../adapters/runners/summary.ts";
import { type Step, stepsOf, stepsOfText, withInnerSteps } from "../../adapters/scripts/steps.ts";
import { hasTimeLimit, type ReadableLine, type ShellCommand } from "../../adapters/shell/command.ts";
import { mayWriteFiles, plainlyEdits } from "../../adapters/shell/read_only.ts";
import type { Check, Project } from "../../config/rules.ts";
import type { Lookups } from "./commands.ts";
import { doesSomething, findCheck, type Found, isTestStep, leavesOf } from "./finding.ts";

/** What some commands of a line may do to files. `programs` may write some, and `edits` exist to. */
type Writers = "nothing" | "checks" | "programs" | "edits";

/** What a line says of one check in it. It holds none of the line's text, so it can be kept until the line ends. */
export interface PlannedRun {
  root: string;
  check: string;
  /** How much of the check it is. A `step` is a part whose failure is the check's, whatever its output shows. */
  scope: "whole" | "step" | "part";
  /** Which of the check's commands it is, if it runs exactly the tests that this one does. */
  spelling?: number;
  /** The line that started had the check, and the one that ended is another. */
  wasRewritten?: true;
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
  /** How much of what it prints the line shows. With `none`, a summary there may be of something else. */
  output: Extent | "none";
  /** It goes on to other steps after its tests, whose failure no summary would show. */
  hasLaterSteps: boolean;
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

const PASSES_ALL = /^(tee( .*)?|cat( -\w+)?|(out-string|out-host|tee-object)( .*)?)$/i;
const PASSES_END = /^(tail( -[nc]?\s?\+?\d+| --lines=\d+)?|select(-object)? -last \d+)$/i;
const PRINTS_FILES = /^(cat|tail|head|grep|rg|sed|awk|less|type|get-content|git (show|log|diff))( |$)/i;
const PRINTS_ONLY_NAMES =
  /^git (diff( --(cached|staged))? --(stat|shortstat|name-only|name-status)|log( -\d+)? --oneline( -\d+)?)$/;

const textsOf = ({ words }: ShellCommand): string[] => words.map(({ text }) => text);

/** Whether its result may speak of tests, as a linter's does not. */
export function runsTests({ root, rules }: Project, { name, commands, tests, report }: Check): boolean {
  return Boolean(tests ?? report) || /test|spec|e2e|unit|integration/i.test(name) ||
    commands.some((command) => withInnerSteps(stepsOfText(command, root, rules.wrappers)).some(isTestStep));
}

/** An agent's line, with all that its scripts run. */
interface Line {
  text: string;
  read: ReadableLine;
  steps: Step[];
  /** The programs that belong to any check. */
  ofChecks: Step[];
}

/** The step of the line that runs this one, then each script on the way, then the step itself. */
function wayTo(step: Step, steps: Step[]): Step[] {
  const outer = steps.find((one) => withInnerSteps([one]).includes(step)) as Step;
  return outer === step ? [step] : [outer, ...wayTo(step, outer.steps ?? [])];
}

function writersAmong(steps: Step[], { ofChecks }: Line): Writers {
  if (steps.length === 0) return "nothing";
  const others = steps.filter((one) => !ofChecks.includes(one));
  if (others.length === 0) return "checks";
  return others.some(({ words, command }) => plainlyEdits(words, command.writesFile)) ? "edits" : "programs";
}

function reportOf(check: Check, own: Step[], earlier: Step[], { ofChecks }: Line): PlannedRun["report"] {
  const name = basename(check.report ?? "").replace(/\*.*/, "");
  const mayHaveWritten = (step: Step): boolean => {
    const namesIt = step.words[0] !== "rm" && step.words.some((word) => word.includes(name));
    const isPartOfIt = own.some(({ words }) => words.slice(0, 2).every((word, index) => word === step.words[index]));
    return namesIt || isPartOfIt || step.command.writesFile || ofChecks.includes(step);
  };
  if (earlier.some(mayHaveWritten)) return "may_be_anothers";
  // One file for each class is written as the run goes, so a run that broke off leaves a set that reads as a pass.
  return own.length === 1 && !check.report?.includes("*") ? "whole" : "part";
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

function extentThrough(filters: string[]): Extent {
  if (filters.every((words) => PASSES_ALL.test(words))) return "all";
  return filters.every((words) => PASSES_ALL.test(words) || PASSES_END.test(words)) ? "end" : "pieces";
}

/** `targets` are the files that its output goes to, which a later command may print. */
function outputOf(last: ShellCommand, own: Step[], targets: string[], line: Line): PlannedRun["output"] {
  const { commands } = line.read;
  const after = (one: ShellCommand): ShellCommand[] =>
    commands.filter(({ pipe, order }) => pipe !== undefined && pipe === one.pipe && order > one.order);
  const isFilter = (one: ShellCommand): boolean => commands.some((other) => after(other).includes(one));
  const printers = commands.filter((one) => {
    const words = textsOf(one).join(" ");
    return PRINTS_FILES.test(words) && !PRINTS_ONLY_NAMES.test(words) && !isFilter(one);
  });
  const ofLog = printers.filter((one) => one.order > last.order && targets.includes(textsOf(one).at(-1) ?? ""));
  const echoesResult = commands.some((one) =>
    /^(echo|printf) .*(\d+ (pass|fail|test)|\bok\s+\S|\bPASS\b|\bFAIL\b)/.test(textsOf(one).join(" "))
  );
  const runsOtherTests = leavesOf(line.steps).some((step) => !own.includes(step) && isTestStep(step));
  if (runsOtherTests || echoesResult || printers.length > ofLog.length || last.inLoop) return "none";
  if (/2>\s*(\/dev\/null|\$null)/.test(line.text)) return "pieces";
  const joined = (all: ShellCommand[]): string[] => all.map((one) => textsOf(one).join(" "));
  if (!last.writesFile) return extentThrough(joined(after(last)));
  const [reader, ...more] = ofLog;
  if (!reader || more.length > 0 || />>/.test(line.text)) return "pieces";
  return extentThrough([textsOf(reader).slice(0, -1).join(" "), ...joined(after(reader))]);
}

function planOf(
  project: Project,
  check: Check,
  found: Extract<Found, { steps: Step[] }>,
  line: Line,
  lookups: Lookups,
): PlannedRun {
  const { text, read } = line;
  const ways = found.steps.map((step) => wayTo(step, line.steps).map(({ command }) => command));
  const [onTheWay, typed] = [ways.flat(), [...new Set(ways.map(([outer]) => outer as ShellCommand))]];
  const [first, last] = [typed[0] as ShellCommand, typed.at(-1) as ShellCommand];
  const [own, all] = [leavesOf(found.steps), leavesOf(line.steps)];

  const tee = read.commands.find((one) =>
    textsOf(one)[0] === "tee" && one.pipe === last.pipe && one.order > last.order
  );
  const isWriter = (step: Step): boolean => !own.includes(step) && step.command !== tee && mayWriteFiles(step.command);
  const isBeside = (step: Step): boolean => {
    const way = wayTo(step, line.steps).map(({ command }) => command);
    const outer = way[0] as ShellCommand;
    const isInSamePipe = first.pipe !== undefined && outer.pipe === first.pipe && !typed.includes(outer);
    return isInSamePipe || way.some(({ background, inLoop }) => background || inLoop);
  };
  const start = all.indexOf(own[0] as Step);
  const earlier = all.slice(0, Math.max(0, start)).filter(isWriter);
  const later = all.filter((step, place) => isWriter(step) && (place > start || isBeside(step)));
  // A redirection of no command, as in `> file`, may stand anywhere.
  const hasBareRedirection = read.writesFile && !read.commands.some(({ writesFile }) => writesFile);
  const redirected = typed.some(({ writesFile }) => writesFile) ? [...text.matchAll(/>\s*["']?([^\s"';&|<>)]+)/g)] : [];
  const targets = [...redirected.map(([, target]) => target as string), ...tee ? textsOf(tee).slice(1) : []];
  // With another redirection in the line, a target may be that one's.
  const isOnlyRedirection = read.commands.every((one) => !one.writesFile || typed.includes(one));

  const zeroIsItsOwn = onTheWay.every(({ exitZeroProvesSuccess }) => exitZeroProvesSuccess);
  // A check of several steps has failed if the line is those steps alone, whichever of them it was.
  const isAlone = zeroIsItsOwn && all.every((step) => own.includes(step)) && typed.length > 1;
  const hasOwnFailure = isAlone || ways.some((way) => way.every(({ failureIsItsOwn }) => failureIsItsOwn)) ||
    typed.some((one) => one.failureIsItsOwn && hasOnlyOwn(one, own, line));
  const isLimited = onTheWay.some(({ wrappers }) => hasTimeLimit(wrappers));
  const report = later.length > 0 || hasBareRedirection ? "may_be_anothers" : reportOf(check, own, earlier, line);
  const lastTest = own.findLastIndex(isTestStep);
  const mayShowTests = runsTests(project, check) ||
    all.every((step) => own.includes(step) || !mayWriteFiles(step.command));
  return {
    root: project.root,
    check: check.name,
    scope: found.scope,
    spelling: found.isWider ? undefined : found.spelling,
    // The reader takes each `cd` to have worked.
    isPlaced: read.foldersEntered.every(lookups.isFolder) && found.steps.every(({ folder }) => folder !== undefined),
    isBackground: onTheWay.some(({ background }) => background),
    zeroIsItsOwn,
    certainlyRuns: first.certainlyRuns && hasOnlyOwn(first, own, line),
    failureIsItsOwn: hasOwnFailure && !found.isWider,
    hasTimeLimit: isLimited,
    printedCode: ways.every((way) => way.slice(1).every((one) => one.exitZeroProvesSuccess))
      ? printedCodeOf(typed, read, text)
      : undefined,
    output: mayShowTests ? outputOf(last, own, targets, line) : "none",
    hasLaterSteps: lastTest >= 0 && lastTest < own.length - 1,
    before: hasBareRedirection ? "edits" : writersAmong(earlier, line),
    after: hasBareRedirection ? "edits" : writersAmong(later, line),
    logs: isOnlyRedirection
      ? targets.map((path) => path.replace(/^\.\//, "")).filter((path) => LOG_NAME.test(path))
      : [],
    report: report === "whole" && (isLimited || first.inLoop) ? "part" : report,
  };
}

/** Whether this command of the line runs nothing but the check. */
function hasOnlyOwn(typed: ShellCommand, own: Step[], { steps }: Line): boolean {
  return leavesOf(steps.filter(({ command }) => command === typed)).every((step) => own.includes(step));
}

export interface ChecksInLine {
  plans: PlannedRun[];
  /** The checks that the line looks like, and does not count as. */
  uncounted: { check: Check; why: string }[];
  /** It runs tests of some kind, a check's or not. */
  runsAnyTests: boolean;
}

/** If the line runs a check twice, the last time counts. */
export function checksInLine(
  project: Project,
  read: ReadableLine,
  text: string,
  lookupsFor: (check: Check) => Lookups,
): ChecksInLine {
  const { root, rules: { checks, wrappers } } = project;
  const steps = stepsOf(read.commands, wrappers);
  const all = checks.flatMap((check) => {
    const spellings = check.commands.map((command) => stepsOfText(command, root, wrappers).filter(doesSomething));
    const found = findCheck(spellings, steps, lookupsFor(check));
    return found ? [{ check, found }] : [];
  });
  const line = {
    text,
    read,
    steps,
    ofChecks: all.flatMap(({ found }) => found.scope === "other" ? [] : leavesOf(found.steps)),
  };
  return {
    plans: all.flatMap(({ check, found }) =>
      found.scope === "other" ? [] : planOf(project, check, found, line, lookupsFor(check))
    ),
    uncounted: all.flatMap(({ check, found }) => found.scope === "other" ? { check, why: found.why } : []),
    runsAnyTests: withInnerSteps(steps).some(isTestStep),
  };
}
