import type { Counts } from "../../adapters/runners/summary.ts";
import type { Weakening } from "../../config/rules.ts";
import { clip, printable } from "../../platform/text.ts";
import type { CheckStatus } from "./statuses.ts";

/** How a blocked stop begins. By these words we know our own, where a host passes them on as a prompt. */
export const SENDING_BACK = {
  changes: "packr: files changed in this turn, and the project's checks have not passed on them.",
  claim: "packr: you say that the tests pass, and no run has shown that on the present files.",
};

const NAMED_PATHS = 3;
const PATH_CHARS = 100;

/** File names are an agent's text, so they are quoted. */
export function somePaths(paths: string[]): string {
  const named = paths.slice(0, NAMED_PATHS).map((path) => printable(JSON.stringify(clip(path, PATH_CHARS))));
  return named.join(", ") + (paths.length > NAMED_PATHS ? ` and ${paths.length - NAMED_PATHS} more` : "");
}

/** Such as ": 13 failed, 200 passed". Empty if there are no counts. */
export function countsInWords(counts: Counts | undefined, opening = ": "): string {
  const parts = (["failed", "passed", "skipped"] as const).flatMap((name) =>
    counts?.[name] ? `${counts[name]} ${name}` : []
  );
  return parts.length > 0 ? opening + parts.join(", ") : "";
}

export function weakeningsInWords(weakened: Weakening[]): string {
  const named = weakened.slice(0, NAMED_PATHS).map(({ file, what }) =>
    file === "." ? what : `${somePaths([file])} (${what})`
  );
  return named.join(", ") + (weakened.length > NAMED_PATHS ? ` and ${weakened.length - NAMED_PATHS} more` : "");
}

/** Why it stands so, where there is more to say than its state. */
export function reasonFor({ state, cause, changed_files, partial }: CheckStatus): string | undefined {
  if (state !== "never" && state !== "stale") return cause;
  if (partial) return "only a part of it has passed on these files";
  if (state === "never") return "no run of it was seen";
  return `${changed_files.length > 0 ? somePaths(changed_files) : "files"} changed since it ran`;
}

/** One sentence for an agent, which ends with the command. */
export function demandFor(status: CheckStatus): string {
  const { name, state, command, counts, partial } = status;
  const seen = state === "failed"
    ? `failed on the present files${countsInWords(counts, ": your last run showed ")}`
    : state === "never" && !partial
    ? "was never seen to run"
    : `${state === "never" ? "has not run whole" : state === "likely" ? "is only likely" : `is ${state}`}: ${
      reasonFor(status)
    }`;
  return `The check "${name}" ${seen}. Its command: ${command}`;
}

export const HOW_TO_RUN = "Run each alone, from the project's root and with no pipe.";

export function inBrief(statuses: CheckStatus[]): string {
  return statuses.map(({ name, state, counts, partial }) => {
    const more = state === "failed" ? countsInWords(counts) : partial ? "; a part passed" : "";
    return `${name} (${state}${more})`;
  }).join(", ");
}
