// The runs of one check on one content of its files are one stream. So a check's state is one read, and undoing an edit
// finds the earlier runs again. No command line, output or file content is in it.
import type { Counts } from "../../adapters/runners/summary.ts";
import type { Check, Weakening } from "../../config/rules.ts";
import { digestOfJson } from "../../platform/digest.ts";
import type { Transaction } from "../../store/store.ts";
import {
  appendEvents,
  findEvents,
  listStreams,
  loadStream,
  loadStreams,
  type StreamKind,
} from "../../store/streams.ts";
import { unknownEvent } from "../../store/fold.ts";

export type RunResult = "passed" | "likely" | "failed" | "unknown";

/** Why a result is `unknown` or only `likely`, and how to make it known. Runs store the keys. */
export const CAUSES = {
  status_hidden: "the line does not show its exit code. Run it alone, with no pipe and nothing after it",
  unfinished: "it was not seen to finish. Run it in the foreground, with time enough",
  folder_unknown: "the line does not show which folder it ran in. Run it from the project's root",
  start_unseen: "its start was not seen. Run it again",
  files_changed:
    "files changed while it ran, or after it in the same line. Run it again alone; if it writes those files itself, Git should ignore them",
  changed_and_undone: "the line may have changed files and put them back, so it may have run on others. Run it alone",
  report_empty: "its report holds no test that ran. See that the tests are found",
  report_unreadable: "its report cannot be read as JUnit XML. See that it is written whole",
  report_only: "its report shows a pass, but the line does not show its exit code. Run it with no pipe for proof",
  no_tests: "no test ran, or all were skipped. See that the tests are found",
  output_cut:
    "the line hides its exit code, and may cut or filter the end of its output. Run it alone, or through tail",
  rewritten:
    'another hook changed the line into one that may not keep its exit code. If it does, your person can list that program under "wrappers" in packr.jsonc',
  summary_only: "its summary shows a pass, but the line does not show its exit code. Run it with no pipe for proof",
  printed_code: "the line printed its exit code, which its own output could have done too. Run it alone for proof",
  line_changed_files: "files changed while its line ran, perhaps by another command of it. Run it alone for proof",
  wrote_files:
    "files changed while it ran, perhaps its own output. Run it again for proof; Git should ignore its output",
  came_and_went: "a file may have come and gone while it ran. Run it again alone for proof",
  outside_changed:
    "the rest of the checkout has changed, or cannot be read. Run it again for proof, or give the check its own files in packr.jsonc",
} as const;

export type Cause = keyof typeof CAUSES;

export interface Run {
  kind: "run";
  /** Equal when one run is reported twice. */
  id: string;
  at: number;
  check: string;
  project: string;
  result: RunResult;
  doubt?: Cause;
  /** Its result is unknown, because it failed on files that may not be these. No earlier pass stands after it. */
  saw_failure?: true;
  /** A digest of the rest of the checkout, where the check depends on that. */
  outside?: string;
  /** Only a part of the check ran. */
  part?: true;
  /** Of tests, as the runner's summary gave them. */
  counts?: Counts;
  /** What had been done to the tests or to the check since that agent's session started. */
  weakened?: Weakening[];
  /** That session saw the check fail, and has seen no pass since but with these weakenings. */
  after_failure?: true;
  /** The UUID of the agent that ran it, or "person". */
  by: string;
  /** The tests that had changed or gone since that agent's session started. */
  changed_tests: string[];
}

export interface Runs {
  latest: Run;
  /** The one that gives the state: the latest whose result is known, unless that adds nothing to a pass. */
  known?: Run;
  has_failed?: true;
  /** These very files have both failed and passed. */
  is_flaky?: true;
  /** The latest that found tests weakened. To run the check again from a new session does not clear that. */
  weakened_run?: Pick<Run, "weakened" | "after_failure">;
  count: number;
}

export type NewRun = Omit<Run, "kind" | "at">;

export interface RunToRecord {
  stream: string;
  /** Its agent is filled in when it is recorded. */
  run: Omit<NewRun, "by">;
}

function knownAfter(known: Run | undefined, run: Run): Run | undefined {
  if (run.result === "unknown") return run.saw_failure && known?.result !== "failed" ? undefined : known;
  return run.result === "likely" && known?.result === "passed" ? known : run;
}

export const checkStreams: StreamKind<Runs, Run> = {
  name: "check",
  version: 2,
  evolve(before, run) {
    if (run.kind !== "run") throw unknownEvent(run as never);
    const has_failed = before?.has_failed ?? run.saw_failure ?? (run.result === "failed" || undefined);
    const known = knownAfter(before?.known, run);
    const hasTurned = before?.known && known && (before.known.result === "failed") !== (known.result === "failed");
    const is_flaky = before?.is_flaky ?? (hasTurned || undefined);
    const { weakened, after_failure = before?.weakened_run?.after_failure } = run;
    const weakened_run = weakened?.length ? { weakened, after_failure } : before?.weakened_run;
    return { latest: run, known, has_failed, is_flaky, weakened_run, count: (before?.count ?? 0) + 1 };
  },
  eventId: ({ id }) => id,
};

const KEY_CHARS = 20;
const CONTENT_CHARS = 40;

/** A check that is declared anew is another check: what passed under the old words says nothing of the new. */
export function checkKey(project: string, { name, spellings, files, report }: Check): string {
  return digestOfJson([project, name, spellings, files ?? null, report ?? null]).slice(0, KEY_CHARS);
}

export function runsId(key: string, content: string): string {
  return `${key}:${content.slice(0, CONTENT_CHARS)}`;
}

/** The runs of a check's parts have streams of their own, because one that passes gives the check no state. */
export function keyOfParts(key: string): string {
  return `${key}.part`;
}

/** `unrecorded` are later runs on the same files, which the store has not taken yet, or has only just. */
export async function findRuns(tx: Transaction, id: string, unrecorded: NewRun[] = []): Promise<Runs | undefined> {
  let runs = (await loadStreams(tx, checkStreams, [id]))[0]?.state;
  for (const run of unrecorded) {
    if ((await findEvents(tx, checkStreams, id, [run.id])).length > 0) continue;
    runs = checkStreams.evolve(runs, { kind: "run", ...run, at: await tx.now() });
  }
  return runs;
}

export async function hasEverRun(tx: Transaction, key: string): Promise<boolean> {
  const [next] = await listStreams(tx, checkStreams, `${key}:`, 1);
  return next?.id.startsWith(`${key}:`) ?? false;
}

/** `isNews` says that the run changed what is known of these files. */
export async function recordRun(
  tx: Transaction,
  id: string,
  run: NewRun,
): Promise<{ runs: Runs; isNews: boolean }> {
  const before = await loadStream(tx, checkStreams, id);
  const isRepeat = before && (await findEvents(tx, checkStreams, id, [run.id])).length > 0;
  if (isRepeat) return { runs: before.state, isNews: false };
  const { state } = await appendEvents(tx, checkStreams, before ?? id, [{ kind: "run", ...run, at: await tx.now() }]);
  return { runs: state, isNews: state.known?.result !== before?.state.known?.result };
}
