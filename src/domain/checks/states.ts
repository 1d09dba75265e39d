// A check's state on the files as they are now, from the runs that are on record.
import type { Check } from "../../config/rules.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { CAUSES, type Run, type Runs } from "./runs.ts";

export type CheckState = "passed" | "likely" | "failed" | "unknown" | "stale" | "never";

export interface StateFacts {
  /** Why the files cannot be known. */
  unreadable?: string;
  fileCount: number;
  /** On exactly these files. */
  runs?: Runs;
  /** Whether the rest of the checkout is as it was at the known run. True where the check does not depend on it. */
  isOutsideSame: boolean;
  /** On files that differ from these only in documents. */
  runsBeforeDocuments?: Runs;
  hasEverRun: boolean;
}

export interface State {
  state: CheckState;
  /** Why it is `likely` or `unknown`, and what to do. */
  cause?: string;
  /** The run that gives the state. */
  run?: Run;
}

/** Good enough to leave an agent alone. Only `passed` finishes a task or lets a guarded command run. */
export function isGood(state: CheckState | undefined): boolean {
  return state === "passed" || state === "likely";
}

function stateOfRun(run: Run): State {
  return { state: run.result, cause: run.doubt && CAUSES[run.doubt], run };
}

/** The first case that fits decides. */
export function stateOfCheck(facts: StateFacts): State {
  const { unreadable, fileCount, runs, isOutsideSame, runsBeforeDocuments, hasEverRun } = facts;
  const [known, earlier] = [runs?.known, runsBeforeDocuments?.known];
  if (unreadable) return { state: "unknown", cause: unreadable };
  // With no files, a pass would never go stale.
  if (fileCount === 0) return { state: "unknown", cause: "its files match nothing. Correct them in packr.jsonc" };
  if (known?.result === "passed" && !isOutsideSame) {
    return { state: "likely", cause: CAUSES.outside_changed, run: known };
  }
  if (known) return stateOfRun(known);
  if (isGood(earlier?.result) && !runs?.has_failed) {
    return { state: "likely", cause: "only documents changed since it passed. Run it again for proof" };
  }
  if (runs) return stateOfRun(runs.latest);
  return { state: hasEverRun ? "stale" : "never" };
}

const DOCUMENT =
  /\.(md|markdown|mdown|rst|adoc|asciidoc|png|jpe?g|gif|svg|webp|avif|bmp|ico)$|(^|\/)((un)?licen[cs]e|copying|notice)(-\w[\w.-]*(?<!\.[a-z]+))?$/i;

/** Tells the documents among a check's files. One that its `files` names on purpose is tested like any other file. */
export function documentsOf({ files = [] }: Pick<Check, "files">): (path: string) => boolean {
  const named = rulesOf(files.filter((pattern) => DOCUMENT.test(pattern) || /(^!?|\/)docs?(\/[*/]*)?$/.test(pattern)));
  return (path) => DOCUMENT.test(path) && !named.ignores(path);
}
