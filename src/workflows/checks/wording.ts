import { clip, printable } from "../../platform/text.ts";
import type { CheckStatus } from "./statuses.ts";

/** How every blocked stop is explained. */
export const SENDING_BACK = "packr: files changed in this turn, and the project's checks have not passed on them.";

const NAMED_PATHS = 3;
const PATH_CHARS = 100;

/** File names are an agent's text, so they are quoted. */
export function somePaths(paths: string[]): string {
  const named = paths.slice(0, NAMED_PATHS).map((path) => printable(JSON.stringify(clip(path, PATH_CHARS))));
  return named.join(", ") + (paths.length > NAMED_PATHS ? ` and ${paths.length - NAMED_PATHS} more` : "");
}

/** Why it stands so, where there is more to say than its state. */
export function reasonFor({ state, cause, changed_files }: CheckStatus): string | undefined {
  if (state === "never") return "no run of it was seen";
  if (state !== "stale") return cause;
  return `${changed_files.length > 0 ? somePaths(changed_files) : "files"} changed since it ran`;
}

/** One sentence for an agent, which ends with the command. */
export function demandFor(status: CheckStatus): string {
  const { name, state, command } = status;
  if (state === "never") return `The check "${name}" was never seen to run. Its command: ${command}`;
  const reason = reasonFor(status);
  const opening = `The check "${name}" ${
    state === "failed" ? "failed on the present files" : state === "likely" ? "is only likely" : `is ${state}`
  }`;
  return `${opening}${reason ? `: ${reason}` : ""}. Its command: ${command}`;
}

export const HOW_TO_RUN = "Run each exactly so, from the project's root, in the foreground and with no pipe.";

export function inBrief(statuses: CheckStatus[]): string {
  return statuses.map(({ name, state }) => `${name} (${state})`).join(", ");
}

export function changedTestsNotice(
  { name, changed_tests }: Pick<CheckStatus, "name" | "changed_tests">,
): string | undefined {
  if (changed_tests.length === 0) return undefined;
  return `packr: "${name}" passed, with tests that were changed or removed: ${somePaths(changed_tests)}.`;
}
