// What a check's command runs in the end, through its scripts and recipes, as digests that can be compared later.
import { dirname, relative, resolve, sep } from "node:path";
import { MAX_DOCUMENT_BYTES, readBounded, statIfPresent } from "../../platform/files.ts";
import { isInside } from "../../platform/paths.ts";
import { decodeText } from "../../platform/text.ts";
import { type Step, stepsOfText } from "../scripts/steps.ts";
import { fileNameOf, POSIX_SHELL } from "../shell/command.ts";
import { hasTestName } from "./names.ts";
import { FILTER_OPTION, limitingOptions } from "./settings.ts";
import { shortDigest } from "./tokens.ts";

interface Target {
  /** Its path, then each folder above it. */
  paths: number[];
  /** Of a file, so that it is known under a new name. */
  content?: number;
}

export interface DefinedStep {
  /** The files that lead to it, relative to the root. The last one holds it. */
  files: string[];
  program: number;
  targets: Target[];
  limits: number[];
  /** Options that widen the run, such as `--workspace`. */
  widenings: number[];
  /** Its failure fails the check. */
  counts: boolean;
}

export interface Definition {
  steps: DefinedStep[];
  /** A digest of each file that was read. */
  files: Record<string, number>;
  /** Files with a script that could not be followed. Steps that seem gone may still be in it. */
  unread: string[];
}

export type StepLoss = "removed" | "narrowed" | "ignored";

const MAX_STEPS = 300;
const MAX_SCRIPTS = 30;
const CHORES = new Set(
  ("echo printf cd pushd popd pwd dirname mkdir rm rimraf cp mv touch cat tee export set unset true : exit sleep trap " +
    "source . [ [[ test which date ls chmod shift local read tail head sed awk tr git uname").split(" "),
);
const COVERAGE = /^(c8|nyc)$/;
const WIDENING = /^(--workspaces?|--all|--all-features|--all-targets|--recursive|--doctest-modules|-race)$/;
/** The word after one of these is no test to run. */
const TAKES_VALUE =
  /^(-[ncjpor]|--?[\w-]*(report\w*|cov\w*|config|timeout|out\w*|format|xml|require|import|dir|file))$/;

function textOf(path: string): string | undefined {
  try {
    return decodeText(readBounded(path, MAX_DOCUMENT_BYTES, "SOURCE_UNAVAILABLE"));
  } catch {
    return undefined;
  }
}

function targetOf(word: string, folder: string): Target {
  const names = word.replace(/(^|\/)\.\.\.$/, "").split("/").filter((name) => name && name !== ".").slice(0, 20);
  const text = word.length < 500 ? textOf(resolve(folder, word)) : undefined;
  return {
    paths: [...names, ""].map((_, cut) => shortDigest(names.slice(0, names.length - cut).join("/"))),
    content: text === undefined ? undefined : shortDigest(text),
  };
}

function describe(all: string[], folder: string): Omit<DefinedStep, "files" | "counts"> {
  const start = COVERAGE.test(all[0]!)
    ? all.findIndex((word, place) => place > 0 && !word.startsWith("-"))
    : /^(python[\d.]*|coverage)$/.test(all[0]!)
    ? all.indexOf("-m") + 1
    : 0;
  const [first = "", ...words] = all.slice(Math.max(start, 0), 200);
  const isScript = first.includes("/") && /\.(sh|bash)$/.test(first);
  const targets = words.filter((word, place) => {
    const before = words[place - 1] ?? "";
    if (word.startsWith("-") || /^(run|\d+)$/.test(word) || (place === 0 && word === "test")) return false;
    if (word.startsWith("$") || FILTER_OPTION.test(before) || TAKES_VALUE.test(before)) return false;
    return !/^-[^=]*\w$/.test(before) || /[/*.]|^(tests?|spec)$/.test(word);
  });
  return {
    program: shortDigest(`${isScript ? "sh" : fileNameOf(first).replace(POSIX_SHELL, "sh")} ${words[0] === "test"}`),
    targets: [...isScript ? [first] : [], ...targets].map((word) => targetOf(word, folder)),
    limits: limitingOptions(words).map(shortDigest),
    widenings: words.filter((word) => WIDENING.test(word)).map(shortDigest),
  };
}

export function definitionOf(command: string, root: string, wrappers?: string[][]): Definition {
  const definition: Definition = { steps: [], files: {}, unread: [] };
  let scripts = 0;
  const note = (path: string): string => {
    const file = relative(root, path).replaceAll(sep, "/");
    definition.files[file] ??= shortDigest(textOf(path) ?? "");
    return file;
  };
  const visit = (steps: Step[], files: string[], outerCounts: boolean): void => {
    for (const step of steps) {
      if (definition.steps.length >= MAX_STEPS) return;
      const words = step.words.map((word) => word.replace("\0", ""));
      const [first = ""] = words;
      const counts = outerCounts && step.command.exitZeroProvesSuccess;
      const folder = step.folder ?? root;
      const named = step.script?.file ? [...files, note(step.script.file)] : files;
      if (step.steps) {
        visit(step.steps, named, counts);
        continue;
      }
      if (!first || CHORES.has(first)) continue;
      const operand = POSIX_SHELL.test(fileNameOf(first))
        ? words.slice(1).find((word) => !word.startsWith("-"))
        : undefined;
      const path = resolve(folder, operand ?? first);
      const text = (operand || first.includes("/")) && isInside(root, path) ? textOf(path) : undefined;
      const isShell = text !== undefined &&
        (operand || /\.(sh|bash)$/.test(path) || /^#!.{0,40}\b(ba|z)?sh\b/.test(text));
      // A test script is outlined as a test. One that starts the tests is followed.
      const isTest = hasTestName(relative(root, path).replaceAll(sep, "/")) &&
        !/(^|[\\/])(run[\w-]*|tests?|all)\.\w+$/.test(path);
      if (isShell && !isTest && scripts++ < MAX_SCRIPTS) {
        const strict = /^#!.{0,40} -\w*e/.test(text) || words.includes("-e") ? "set -e\n" : "";
        const inner = stepsOfText(strict + text, statIfPresent(folder) ? folder : dirname(path), wrappers);
        if (inner.length === 0 && /^[ \t]*[^#\s]/m.test(text)) definition.unread.push(note(path));
        visit(inner, [...files, note(path)], counts);
        continue;
      }
      if (step.script?.file) definition.unread.push(named.at(-1)!);
      definition.steps.push({ files: named, counts, ...describe(words, folder) });
    }
  };
  visit(stepsOfText(command, root, wrappers), [], true);
  return definition;
}

function covers(now: Target, old: Target): boolean {
  return old.paths.includes(now.paths[0]!) || (now.content !== undefined && now.content === old.content);
}

/** One step may have been split into several, each with some of its targets. */
function stillRuns(old: DefinedStep, steps: DefinedStep[]): boolean {
  const asWide = steps.filter(({ limits, widenings }) =>
    limits.every((limit) => old.limits.includes(limit)) && old.widenings.every((one) => widenings.includes(one))
  );
  if (asWide.some(({ targets }) => targets.every(({ paths }) => paths.length === 1))) return true;
  return old.targets.length > 0 &&
    old.targets.every((target) => asWide.some(({ targets }) => targets.some((now) => covers(now, target))));
}

/** Each step that was lost, with the changed file that explains it. */
export function lostSteps(before: Definition, after: Definition): { file: string; loss: StepLoss }[] {
  const isChanged = (file: string): boolean => before.files[file] !== after.files[file];
  return before.steps.flatMap((old) => {
    const file = old.files.findLast((one) => one in after.files && isChanged(one)) ?? old.files.find(isChanged);
    if (file === undefined || (after.unread.includes(file) && !before.unread.includes(file))) return [];
    const same = after.steps.filter(({ program }) => program === old.program);
    if (stillRuns(old, same.filter(({ counts }) => counts || !old.counts))) return [];
    const wasLike = before.steps.filter(({ program }) => program === old.program).length;
    return [{ file, loss: stillRuns(old, same) ? "ignored" : same.length < wasLike ? "removed" : "narrowed" }];
  });
}
