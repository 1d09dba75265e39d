// What one run of a check shows. Whatever could make a pass false makes the result unknown.
import { outcomeOfCommand, type ReadableLine, type ShellCommand } from "../../adapters/shell/line.ts";
import { hasTimeLimit } from "../../adapters/shell/wrappers.ts";
import type { Doubt, RunResult } from "./runs.ts";
import type { Occurrence } from "./steps.ts";
import type { Surroundings } from "./surroundings.ts";

/** How the check's files differ, between the start of the line and its end. */
export interface Difference {
  /** Those that existed, and now have other content or are gone. */
  changed: string[];
  /** Those that were written or replaced, and have the content that they had. */
  rewritten: string[];
  created: string[];
  foldersChanged: boolean;
}

export interface Observation {
  line: ReadableLine;
  occurrence: Occurrence;
  surroundings: Surroundings;
  /** The commands of the line that are checks themselves. */
  checkCommands: ShellCommand[];
  /** Absent if the line was cut short or is still running. It has no code if the host shows none. */
  end?: { exitCode?: number };
  /** Absent if the line's start was not seen. */
  difference?: Difference;
  /** Some other call may have changed files between the line's start and now. */
  wasOverlapped: boolean;
  /** What the check's report says, if it was written during the line. */
  report?: { verdict: "passed" | "failed" | "empty" | "unreadable"; name: string; isWhole: boolean };
}

export interface Judgement {
  result: RunResult;
  doubt?: Doubt;
  /** The files that the doubt is about. */
  paths?: string[];
}

function unknown(doubt: Doubt, paths?: string[]): Judgement {
  return { result: "unknown", doubt, paths };
}

/** The doubt about whether the check ran on the files as they are at the line's end, if there is one. */
function doubtOfFiles({ surroundings, checkCommands, difference, wasOverlapped }: Observation): Judgement | undefined {
  if (!difference) return unknown("start_unseen");
  const { earlier, later, hasBareRedirection, isItsLog } = surroundings;
  const isCheck = (command: ShellCommand): boolean => checkCommands.includes(command);
  const mayChangeAfter = later.length > 0 || hasBareRedirection || wasOverlapped;
  const mayChangeBefore = earlier.length > 0 || hasBareRedirection;
  const isOwn = (path: string): boolean => isItsLog(path) && !later.some(({ writesFile }) => writesFile);

  const changed = difference.changed.filter((path) => !isOwn(path));
  if (changed.length > 0 && (mayChangeAfter || !mayChangeBefore)) return unknown("files_changed", changed);
  // What a later check creates is its output, as this one's is.
  const created = difference.created.filter((path) => !isOwn(path));
  const mayBeOthers = !later.every(isCheck) || hasBareRedirection || wasOverlapped;
  if (created.length > 0 && mayBeOthers) return unknown("files_changed", created);
  if (!mayChangeAfter || !(mayChangeBefore || wasOverlapped)) return undefined;

  // Something may have been changed before the check and put back after it, which leaves its mark on a file or a folder.
  const rewritten = difference.rewritten.filter((path) => !isOwn(path));
  const mayHaveMoved = difference.foldersChanged && !earlier.every(isCheck);
  return rewritten.length > 0 || mayHaveMoved ? unknown("changed_and_undone", rewritten) : undefined;
}

function resultByExitCode({ line, occurrence: { commands }, end }: Observation): RunResult {
  const exitCode = end?.exitCode;
  if (exitCode === undefined) return "unknown";
  const outcomes = commands.map((command) => outcomeOfCommand(command, exitCode));
  if (outcomes.every((outcome) => outcome === "succeeded")) return "passed";
  if (outcomes.includes("failed")) return "failed";
  // A check that is a chain has failed if the line is that chain alone, whichever of its steps it was.
  const isWholeLine = line.commands.every((one) => commands.includes(one) || one.words[0]?.text === "cd");
  const isPlainChain = commands.every((one) => one.exitZeroProvesSuccess && !hasTimeLimit(one.wrappers));
  return exitCode !== 0 && commands.length > 1 && isWholeLine && isPlainChain ? "failed" : "unknown";
}

/** Whether nothing in the line but this check can have written its report. */
function isOwnReport({ occurrence, surroundings, checkCommands, wasOverlapped, report }: Observation): boolean {
  const { earlier, later, hasBareRedirection } = surroundings;
  const programOf = ({ words }: ShellCommand): string | undefined => words[0]?.text;
  const mayHaveWritten = (command: ShellCommand): boolean => {
    const namesIt = programOf(command) !== "rm" && command.words.some(({ text }) => text.includes(report?.name ?? ""));
    const isPartOfIt = occurrence.commands.some(({ words }) =>
      words.slice(0, 2).every((word, index) => word.text === command.words[index]?.text)
    );
    return namesIt || isPartOfIt || command.writesFile || checkCommands.includes(command);
  };
  return later.length === 0 && !hasBareRedirection && !wasOverlapped && !earlier.some(mayHaveWritten);
}

/** A report may be that of a run which then failed or was cut short, so it passes only what nothing speaks against. */
function reportMayPass({ occurrence: { commands }, end, report }: Observation): boolean {
  const failureWouldShow = commands.some(({ exitZeroProvesSuccess }) => exitZeroProvesSuccess);
  const mayBeCutShort = commands.some(({ wrappers, background, inLoop }) =>
    hasTimeLimit(wrappers) || background || inLoop
  );
  const isSuspect = failureWouldShow && end?.exitCode !== undefined;
  return commands.length === 1 && report?.isWhole === true && !mayBeCutShort && !isSuspect;
}

function judgeEnding(observation: Observation): Judgement {
  const { end, report, occurrence } = observation;
  if (!end || occurrence.commands.some(({ background }) => background)) return unknown("unfinished");
  const byExitCode = resultByExitCode(observation);
  if (byExitCode === "failed") return { result: "failed" };
  if (!report) return byExitCode === "passed" ? { result: "passed" } : unknown("status_hidden");
  if (report.verdict === "empty") return unknown("report_empty");
  if (report.verdict === "unreadable") return unknown("report_unreadable");
  const isOwn = isOwnReport(observation);
  if (report.verdict === "failed") return isOwn ? { result: "failed" } : unknown("status_hidden");
  return byExitCode === "passed" || (isOwn && reportMayPass(observation))
    ? { result: "passed" }
    : unknown("status_hidden");
}

export function judgeRun(observation: Observation): Judgement {
  if (!observation.occurrence.isPlaced) return unknown("folder_unknown");
  const ending = judgeEnding(observation);
  return ending.result === "unknown" ? ending : doubtOfFiles(observation) ?? ending;
}
