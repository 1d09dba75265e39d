/** True, false, or undefined for what only a build can decide. */
export type Verdict = boolean | undefined;

export function allHold(verdicts: Verdict[]): Verdict {
  if (verdicts.includes(false)) return false;
  return verdicts.includes(undefined) ? undefined : true;
}

export function not(verdict: Verdict): Verdict {
  return verdict === undefined ? undefined : !verdict;
}

export function anyHolds(verdicts: Verdict[]): Verdict {
  return not(allHold(verdicts.map(not)));
}
