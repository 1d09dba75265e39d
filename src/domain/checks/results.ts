// What one run of a check shows. Two tables decide: how it ended, and whether it ran on the files that are there now.
// In each, the first case that fits decides.
import { TIME_OUT_CODES } from "../../adapters/shell/command.ts";
import type { Summary } from "../../adapters/runners/summary.ts";
import type { PlannedRun } from "./lines.ts";
import type { FileChange } from "./outputs.ts";
import type { Cause, Run, RunResult } from "./runs.ts";

/** How a check's files differ between the start of its line and the end, less its log and its known outputs. */
export interface FilesDuringRun {
  changes: FileChange[];
  /** Each of them could be the check's own output. */
  mayBeOutputs: boolean;
  /** Something came or went in some folder, be it only an ignored file. */
  foldersChanged: boolean;
  /** Git moved the working files, as a stash or a checkout does. */
  gitMoved: boolean;
  /** Files changed in the rest of the checkout, on which the check is taken to depend. */
  outsideChanged: boolean;
  /** What other calls did meanwhile, in this session or another. `edited` says that one named a file that changed. */
  others: "nothing" | "checks" | "may_have_written" | "edited";
}

export interface RunFacts {
  plan: PlannedRun;
  /** Absent if the line was cut short or is still running. It has no code if the host shows none. */
  end?: { exitCode?: number; printedCode?: number };
  /** What the runner says of its run, if the output shows that. */
  summary?: Summary;
  /** What the check's JUnit report says, if it was written during the line. */
  report?: "passed" | "failed" | "empty" | "unreadable";
  /** Absent if the line's start was not seen. */
  files?: FilesDuringRun;
}

export type Result = Pick<Run, "result" | "doubt" | "saw_failure">;

type Case<Facts> = [fits: (facts: Facts) => boolean | undefined, result: RunResult, cause?: Cause];

function exitShowsPass({ plan, end }: RunFacts): boolean {
  return end?.exitCode === 0 && plan.zeroIsItsOwn;
}

function exitShowsFailure({ plan, end }: RunFacts): boolean {
  const code = end?.exitCode ?? 0;
  return code !== 0 && plan.failureIsItsOwn && !(plan.hasTimeLimit && TIME_OUT_CODES.includes(code));
}

function failsByCode(facts: RunFacts): boolean {
  const { plan, end } = facts;
  return exitShowsFailure(facts) || (Boolean(end?.printedCode) && plan.certainlyRuns && !plan.hasTimeLimit);
}

function summaryShowsPass({ plan, summary, report, end }: RunFacts): boolean {
  const mayHaveFailedLater = plan.hasLaterSteps && summary?.hasMoreAfter;
  return summary?.verdict === "passed" && !mayHaveFailedLater && report !== "failed" && !end?.printedCode;
}

function isOwnReport({ plan, files }: RunFacts): boolean {
  return plan.report !== "may_be_anothers" && files?.others === "nothing";
}

/** A line that would have exited 0 after a pass, and did not, speaks against any good sign. */
function exitIsHidden({ plan, end }: RunFacts): boolean {
  return !plan.zeroIsItsOwn || end?.exitCode === undefined;
}

const ENDINGS: Case<RunFacts>[] = [
  [({ plan }) => plan.wasRewritten, "unknown", "rewritten"],
  [({ plan }) => !plan.isPlaced, "unknown", "folder_unknown"],
  [({ plan, end }) => !end || plan.isBackground, "unknown", "unfinished"],
  [
    (facts) => facts.summary?.verdict === "empty" && !(facts.plan.scope === "whole" && failsByCode(facts)),
    "unknown",
    "no_tests",
  ],
  // Against the check's own exit 0, only the runner's closing words count: a test may have printed any others.
  [
    (facts) => facts.summary?.verdict === "failed" && (!exitShowsPass(facts) || facts.summary.closesWithFailure),
    "failed",
  ],
  // A part may fail for a mistyped name, which is no failure of the check.
  [(facts) => facts.plan.scope === "part" && failsByCode(facts), "unknown", "status_hidden"],
  [failsByCode, "failed"],
  [({ report }) => report === "empty", "unknown", "report_empty"],
  [({ report }) => report === "unreadable", "unknown", "report_unreadable"],
  [(facts) => facts.report === "failed" && isOwnReport(facts), "failed"],
  [(facts) => facts.report !== "failed" && exitShowsPass(facts), "passed"],
  [
    (facts) => facts.report === "passed" && facts.plan.report === "whole" && isOwnReport(facts) && exitIsHidden(facts),
    "likely",
    "report_only",
  ],
  [({ end, report }) => end?.printedCode === 0 && report !== "failed", "likely", "printed_code"],
  [(facts) => exitIsHidden(facts) && summaryShowsPass(facts), "likely", "summary_only"],
  [({ plan }) => plan.output === "pieces" && !plan.zeroIsItsOwn, "unknown", "output_cut"],
  [() => true, "unknown", "status_hidden"],
];

type FilesFacts = FilesDuringRun & Pick<PlannedRun, "before" | "after">;

const hasChanges = ({ changes }: FilesFacts): boolean => changes.length > 0;
const lineWrites = ({ before, after }: FilesFacts): boolean => before !== "nothing" || after !== "nothing";
const runsPrograms = (side: PlannedRun["before"]): boolean => side === "programs" || side === "edits";

/** A file that was changed and put back keeps a mark of it. One that came and went leaves a mark only on its folder. */
function mayBeUndone({ changes, foldersChanged }: FilesFacts): boolean {
  return foldersChanged || changes.some(({ how }) => how === "rewritten");
}

/** The result here is the best that the run can have. */
const FILES: Case<FilesFacts>[] = [
  [({ others }) => others === "edited", "unknown", "files_changed"],
  [(facts) => hasChanges(facts) && facts.after === "edits", "unknown", "files_changed"],
  [(facts) => facts.gitMoved && mayBeUndone(facts) && !runsPrograms(facts.before), "unknown", "changed_and_undone"],
  [
    (facts) => facts.before === "edits" && runsPrograms(facts.after) && mayBeUndone(facts),
    "unknown",
    "changed_and_undone",
  ],
  [(facts) => hasChanges(facts) && lineWrites(facts), "likely", "line_changed_files"],
  [(facts) => hasChanges(facts) && facts.mayBeOutputs, "likely", "wrote_files"],
  [hasChanges, "unknown", "files_changed"],
  [
    (facts) => facts.foldersChanged && runsPrograms(facts.before) && runsPrograms(facts.after),
    "likely",
    "came_and_went",
  ],
  [
    (facts) => facts.foldersChanged && (facts.gitMoved || facts.others === "may_have_written"),
    "likely",
    "came_and_went",
  ],
  [({ outsideChanged }) => outsideChanged, "likely", "outside_changed"],
  [() => true, "passed"],
];

function firstFitting<Facts>(cases: Case<Facts>[], facts: Facts): Result {
  const [, result, doubt] = cases.find(([fits]) => fits(facts)) as Case<Facts>;
  return { result, doubt };
}

export function resultOfRun(facts: RunFacts): Result {
  const ending = firstFitting(ENDINGS, facts);
  if (ending.result === "unknown") return ending;
  const { files, plan: { before, after } } = facts;
  const best: Result = files
    ? firstFitting(FILES, { ...files, before, after })
    : { result: "unknown", doubt: "start_unseen" };
  if (best.result === "unknown") return { ...best, saw_failure: ending.result === "failed" || undefined };
  return ending.result === "passed" ? best : ending;
}
