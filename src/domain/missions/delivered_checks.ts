// How the checks stood at a delivery, in words for the person who decides on it.
import type { DeliveredCheck } from "./events.ts";

export const DELIVERED_CHECKS_LABEL = "Checks when it was finished";

export const CHECK_STATE_WORDS: Record<DeliveredCheck["state"], string> = {
  passed: "passed",
  likely: "was likely to pass, with no proof",
  failed: "failed",
  unknown: "had no known result",
  stale: "had not run on these files",
  never: "was never seen to run",
};

export function deliveredCheckInWords({ name, state, weakened, project }: DeliveredCheck): string {
  const place = project ? ` in ${JSON.stringify(project)}` : "";
  const caveat = weakened?.length ? ", with tests that were weakened" : "";
  return `${JSON.stringify(name)}${place} ${CHECK_STATE_WORDS[state]}${caveat}`;
}

export function deliveredChecksSentence(checks: DeliveredCheck[]): string {
  return `${DELIVERED_CHECKS_LABEL}: ${checks.map(deliveredCheckInWords).join("; ")}.`;
}
