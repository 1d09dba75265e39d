// The runs of tests in a line of a transcript, read and judged by the gate's own rules.
import { extname, join } from "node:path";
import { requiresCoverage } from "../../adapters/runners/coverage.ts";
import { summaryIn } from "../../adapters/runners/summary.ts";
import { stepsOf } from "../../adapters/scripts/steps.ts";
import type { ReadableLine } from "../../adapters/shell/command.ts";
import type { Check } from "../../config/rules.ts";
import type { Lookups } from "../../domain/checks/commands.ts";
import { isTestStep } from "../../domain/checks/finding.ts";
import { checksInLine, type PlannedRun, printedCodeIn } from "../../domain/checks/lines.ts";
import { resultOfRun } from "../../domain/checks/results.ts";
import type { RunResult } from "../../domain/checks/runs.ts";
import type { Ending } from "../../hosts/event.ts";
import { posixWord } from "../../platform/shell.ts";
import { extentOfOutput } from "../checks/observing.ts";
import { placeOfProject, realFolder, realPath } from "../projects/project.ts";
import type { AuditedProject } from "./projects.ts";

/** By custom a script of such a name runs every test, where `test:unit` runs some. */
const ALL_TESTS = /^tests?([:_-](all|ci|run|cov|coverage))?$/;

export interface TestRun {
  check: Check;
  isWhole: boolean;
  result: RunResult;
  passed?: number;
}

/** Without a `plan`, it looks like a run of the check, and nothing can show how it ended. */
export interface PlannedTests {
  check: Check;
  plan?: PlannedRun;
  /** It runs tests that the project's rules do not name, so its failure is not the check's. */
  isForeign?: boolean;
}

function lookupsIn({ root, source, files }: AuditedProject): Lookups {
  const isGone = realFolder(root) === undefined;
  return {
    realPath: (path) => realPath(path).path,
    isFolder: (path) => isGone ? extname(path) === "" : realFolder(path) !== undefined,
    isOwnFolder: (folder) => source !== "packr.jsonc" || (placeOfProject(folder)?.root ?? root) === root,
    testFiles: (names) => files().filter((path) => names.test(path)).map((path) => join(root, path)),
    requiresCoverage: () => requiresCoverage(root, files()),
  };
}

export function plansIn(project: AuditedProject, read: ReadableLine, text: string): PlannedTests[] {
  const { root, rules, tests, source } = project;
  const step = stepsOf(read.commands, rules.wrappers).findLast(isTestStep);
  if (!step && source === "usual commands" && !/test|spec|\bt\b/.test(text)) return [];
  if (/\s(--help|--version|--list|--collect-only|--no-run)(\s|$)/.test(text)) return [];
  const lookups = lookupsIn(project);
  const { plans, uncounted, runsAnyTests } = checksInLine(project, read, text, () => lookups);
  const counted = tests.flatMap((check) =>
    plans.filter((plan) => plan.check === check.name).map((plan) => ({ check, plan }))
  );
  if (counted.length > 0) return counted;
  const alike = uncounted.map(({ check }) => check).filter((check) => tests.includes(check));
  const isForeign = source !== "usual commands";
  if (alike.length > 0 && (isForeign || !step)) return alike.map((check) => ({ check }));
  if (!step) return runsAnyTests ? tests.map((check) => ({ check })) : [];

  // The line runs other tests, or these in another way. How those ended shows by taking its own command for a check.
  const variables = Object.entries(step.variables).map(([name, value]) => `${name}=${posixWord(value)}`);
  const words = step.command.words.map(({ text, literal }) => literal ? posixWord(text) : text);
  const checks = [{ name: "test", commands: [[...variables, ...words].join(" ")], spellings: [] }];
  const own = { ...project, root: step.command.folder ?? root, rules: { ...rules, checks } };
  const [plan] = checksInLine(own, read, text, () => lookups).plans;
  const isNamedAsAll = !isForeign && step.folder === root && step.script?.args.length === 0 &&
    step.script.options.length === 0 && ALL_TESTS.test(step.script.names.join());
  const scope = alike.length > 0 || isNamedAsAll ? "whole" : "part";
  return tests.map((check) => ({ check, isForeign, plan: plan && { ...plan, scope } }));
}

/** `lineEdits` says that the line itself changed files of the project. */
export function runOf({ check, plan, isForeign }: PlannedTests, ending: Ending, lineEdits: boolean): TestRun {
  const { exitCode, output, outputKept } = ending;
  if (!plan || output === undefined) return { check, isWhole: false, result: "unknown" };
  const extent = extentOfOutput(plan, outputKept);
  const summary = extent && summaryIn(output, extent);
  const { result } = resultOfRun({
    plan,
    summary,
    end: { exitCode, printedCode: printedCodeIn(output, plan) },
    files: {
      changes: lineEdits ? [{ path: "", how: "rewritten" }] : [],
      mayBeOutputs: false,
      foldersChanged: false,
      gitMoved: false,
      outsideChanged: false,
      others: "nothing",
    },
  });
  return {
    check,
    isWhole: plan.scope === "whole",
    result: isForeign && result === "failed" ? "unknown" : result,
    passed: summary?.counts?.passed,
  };
}
