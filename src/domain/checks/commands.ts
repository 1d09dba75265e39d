// How one command that an agent runs stands to one command of a check: the same thing over the same tests, a part of
// it, something like it that does not count, or nothing to do with it.
import { basename, dirname, extname, isAbsolute, resolve } from "node:path";
import {
  type Arguments,
  argumentsOfProgram,
  argumentsOfScript,
  NO_COVERAGE,
  runnerCallIn,
} from "../../adapters/runners/options.ts";
import type { Step } from "../../adapters/scripts/steps.ts";
import { fileNameOf } from "../../adapters/shell/command.ts";
import { HARMLESS_VARIABLE, MENTIONS } from "../../adapters/shell/wrapping_programs.ts";
import { isInside } from "../../platform/paths.ts";

export type Likeness =
  /** `isWider` says that it does more too, so that its failure may not be the check's. */
  | { kind: "same"; isWider?: boolean }
  | { kind: "part" }
  /** `why` quotes the agent's words, so it is only ever said back to the agent. */
  | { kind: "other"; why: string };

/** What has to be looked up in the project to compare two commands. */
export interface Lookups {
  /** The path with its links resolved. One that leads nowhere stays as it is. */
  realPath(path: string): string;
  isFolder(path: string): boolean;
  /** Whether the folder is of this project, and not of a worktree or another project inside it. */
  isOwnFolder(folder: string): boolean;
  /** The absolute paths of the files that may hold tests: those of these names, and those that the check names. */
  testFiles(names: RegExp): string[];
  /** Whether the project's settings fail a run that covers too little. */
  requiresCoverage(): boolean;
}

/** A script's runner takes these to choose among a workspace's packages. */
const CHOOSES_PACKAGES = /^(-[Fw]|--filter|--workspace)=/;

const MANAGES_PACKAGES =
  /^(install|i|add|remove|rm|uninstall|show|info|view|why|ls|list|update|upgrade|search|help|require)$/;

const SAME: Likeness = { kind: "same" };
const PART: Likeness = { kind: "part" };

function other(what: string, word: string): Likeness {
  return { kind: "other", why: `${what} ${JSON.stringify(word.replace("\0", "").slice(0, 60))}` };
}

const onlyIn = (words: string[], others: string[]): string[] => words.filter((word) => !others.includes(word));

function difference(noun: string, wanted: string[], given: string[]): Likeness | undefined {
  const [[extra], [missing]] = [onlyIn(given, wanted), onlyIn(wanted, given)];
  if (extra !== undefined) return other(`it has the ${noun}`, extra);
  return missing === undefined ? undefined : other(`it lacks the ${noun}`, missing);
}

function variablesOf({ variables }: Step): string[] {
  return Object.entries(variables).flatMap(([name, value]) => HARMLESS_VARIABLE.test(name) ? [] : `${name}=${value}`);
}

/** The least alike of them. A narrowed run with other options is so plainly not the check that nothing is said of it. */
function worstOf(...all: (Likeness | undefined)[]): Likeness | undefined {
  const [odd, part] = ["other", "part"].map((kind) => all.find((one) => one?.kind === kind));
  if (odd && part) return undefined;
  return odd ?? part ?? { kind: "same", isWider: all.some((one) => one?.kind === "same" && one.isWider) };
}

/** Which files the operands choose. To Go, a folder holds those below it only if it ends in `/...`. */
function chooser(operands: string[], folder: string, runner: string | undefined): (file: string) => boolean {
  const paths = (operands.length > 0 ? operands : ["."]).map((operand) => ({
    path: resolve(folder, operand.replaceAll("\\", "/").replace(/(^|\/)\.\.\.$/, "")),
    isDeep: runner !== "go" || operand.endsWith("..."),
  }));
  return (file) => paths.some(({ path, isDeep }) => isDeep ? isInside(path, file) : dirname(file) === path);
}

/** Undefined if the given paths lie outside the check's. */
function likenessOfOperands(
  wanted: Arguments,
  given: Arguments,
  folder: string,
  runner: string | undefined,
  lookups: Lookups,
): Likeness | undefined {
  const tidy = (operands: string[]): string[] => operands.map((word) => word.replace(/^\.\/(?=.)|(?<=.)\/$/g, ""));
  const [ofCheck, ofLine] = [tidy(wanted.operands), tidy(given.operands)];
  if (ofCheck.join("\n") === ofLine.join("\n")) return SAME;
  const expanded = onlyIn(ofLine, ofCheck).find((word) => /^\0.*[$`]/.test(word));
  if (expanded) return other("it has a word that only the shell knows,", expanded);
  if (!wanted.files) {
    // With Gradle, `:web:test` is one project's `test`.
    const isNarrower = ofCheck.every((word, place) => word === ofLine[place] || ofLine[place]?.endsWith(`:${word}`));
    return isNarrower ? PART : undefined;
  }
  const [inCheck, inLine] = [chooser(ofCheck, folder, runner), chooser(ofLine, folder, runner)];
  const isWholeFolder = ofLine.includes(runner === "go" ? "..." : ".") && runner !== "mocha";
  if (ofCheck.length > 0 && onlyIn(ofCheck, ofLine).length === 0) return { kind: "same", isWider: true };
  // A runner takes any file that it is given, but finds only those with a test's name.
  const isFound = (word: string): boolean =>
    isInside(folder, resolve(folder, word)) &&
    (runner === "go" || wanted.files?.test(word) || lookups.isFolder(resolve(folder, word)));
  if (isWholeFolder && ofCheck.every(isFound)) return { kind: "same", isWider: ofCheck.length > 0 };
  const tests = lookups.testFiles(wanted.files);
  const [needed, chosen] = [tests.filter(inCheck), tests.filter(inLine)];
  // A runner that is given no path may be told where to look by its settings, so it must have nowhere else to look.
  const holdsAll = needed.length > 0 && needed.every(inLine) && ofCheck.every(isFound) &&
    (ofLine.length > 0 || chosen.length === needed.length);
  if (holdsAll && runner !== "mocha") return { kind: "same", isWider: chosen.length > needed.length };
  const hasPattern = ofCheck.some((word) => word.includes("*"));
  return hasPattern || chosen.every(inCheck) ? PART : undefined;
}

function lacksRequiredCoverage(wanted: Arguments, given: Arguments, lookups: Lookups): boolean {
  const measuresLess = given.coverage.includes(NO_COVERAGE) || onlyIn(wanted.coverage, given.coverage).length > 0;
  return measuresLess && !wanted.coverage.includes(NO_COVERAGE) &&
    (wanted.options.some((option) => /fail-under|threshold/i.test(option)) || lookups.requiresCoverage());
}

function likenessOfArguments(
  wanted: Arguments,
  given: Arguments,
  folder: string,
  runner: string | undefined,
  lookups: Lookups,
): Likeness | undefined {
  // A later goal runs the earlier ones, as `verify` runs `test`.
  const standsIn = given.operands.length === 0 && given.widening.some((word) => !word.startsWith("-"));
  const operands = standsIn && wanted.operands.join() === "test"
    ? SAME
    : likenessOfOperands(wanted, given, folder, runner, lookups);
  const [lacked] = onlyIn([...wanted.widening, ...wanted.narrowing], [...given.widening, ...given.narrowing]);
  return operands && worstOf(
    operands,
    difference("option", wanted.options, given.options),
    onlyIn(given.narrowing, wanted.narrowing).length > 0 ? PART : undefined,
    lacksRequiredCoverage(wanted, given, lookups) ? PART : undefined,
    lacked === undefined ? undefined : wanted.widening.includes(lacked) ? PART : other("it lacks the option", lacked),
    { kind: "same", isWider: onlyIn(given.widening, wanted.widening).length > 0 },
  );
}

/** An installed program is known by its name, under any path. A project's own script is known by where it lies. */
function isSameProgram(wanted: Step, given: Step, { realPath }: Lookups): boolean {
  const [a = "", b = ""] = [wanted, given].map(({ words }) => words[0]?.replaceAll("\\", "/"));
  const isName = (word: string): boolean => !word.includes("/") && /^(|\.exe|\.cmd)$/i.test(extname(word));
  const isInstalled = (word: string): boolean => isName(word) || /^(\.?bin|Scripts)$/.test(basename(dirname(word)));
  if (isName(a) || isName(b)) return fileNameOf(a) === fileNameOf(b) && isInstalled(a) && isInstalled(b);
  const home = wanted.folder ?? "";
  return realPath(resolve(home, a)) === realPath(resolve(isAbsolute(b) ? "" : given.folder ?? home, b));
}

function likenessOfWords(wanted: Step, given: Step, lookups: Lookups): Likeness | undefined {
  const folder = wanted.folder ?? "";
  const [a, b] = [wanted.script, given.script];
  if (a || b) {
    if (!a || !b || a.runner !== b.runner || a.names.join() !== b.names.join()) return undefined;
    const options = b.options.filter((option) => a.options.includes(option) || !CHOOSES_PACKAGES.test(option));
    const isOfPackages = options.length < b.options.length;
    const isAlike = isOfPackages || given.folder !== wanted.folder || a.args.join("\n") === b.args.join("\n");
    // What arguments or another manager do to a script that can be read shows in its own commands.
    const skipsSome = given.folder === wanted.folder && given.steps?.length !== wanted.steps?.length;
    if ((!isAlike || skipsSome) && wanted.steps && given.steps) return undefined;
    const args = likenessOfArguments(argumentsOfScript(a.args), argumentsOfScript(b.args), folder, undefined, lookups);
    return args && worstOf(args, isOfPackages ? PART : difference("option", a.options, options));
  }
  const [ofCheck, ofLine] = [runnerCallIn(wanted.words), runnerCallIn(given.words)];
  if (ofCheck || ofLine) {
    if (!ofCheck || !ofLine || ofCheck.runner !== ofLine.runner) return undefined;
    return likenessOfArguments(ofCheck, ofLine, folder, ofCheck.runner, lookups);
  }
  if (!isSameProgram(wanted, given, lookups)) return undefined;
  const [declared, typed] = [wanted, given].map(({ words }) => argumentsOfProgram(words.slice(1))) as [
    Arguments,
    Arguments,
  ];
  // Of a program that we do not know, any word may be the value of the option before it.
  const kept = ({ words }: Step, { options, operands }: Arguments): string =>
    words.filter((word) => options.includes(word) || operands.includes(word)).join("\n");
  const likeness = likenessOfArguments(declared, typed, folder, undefined, lookups);
  const isReordered = declared.options.length > 0 && declared.operands.length > 1 &&
    kept(wanted, declared) !== kept(given, typed);
  return likeness?.kind === "same" && isReordered
    ? other("its words are in another order, from", given.words[0] ?? "")
    : likeness;
}

/** Undefined if it has nothing to do with the check. A command in an unknown folder is taken to be in the right one. */
export function likenessOf(wanted: Step, given: Step, lookups: Lookups): Likeness | undefined {
  const [home = "", folder = home] = [wanted.folder, given.folder].map((path) => path && lookups.realPath(path));
  const isElsewhere = folder !== home;
  const words = likenessOfWords(wanted, given, lookups);
  if (!words || (isElsewhere && !(isInside(home, folder) && lookups.isOwnFolder(folder)))) return undefined;
  return worstOf(
    words,
    isElsewhere ? PART : undefined,
    difference("variable", variablesOf(wanted), variablesOf(given)),
    difference("wrapper or option", wanted.oddities, given.oddities),
  );
}

/** The commands that this one may be a wrapper of, each with the words that stand before it. */
export function possiblyWrapped({ words }: Step): { wrapper: string; words: string[] }[] {
  const onlyParses = /^(ba|z|da)?sh -n /.test(words.join(" "));
  if (onlyParses || MENTIONS.test(fileNameOf(words[0] ?? ""))) return [];
  const end = words.findIndex((word) => MANAGES_PACKAGES.test(word));
  return words.slice(1, end < 0 ? 8 : Math.min(8, end)).map((_, place) => ({
    wrapper: words.slice(0, place + 1).join(" "),
    words: words.slice(place + 1),
  }));
}
