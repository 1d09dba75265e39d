import type { Policy } from "../../config/policy.ts";
import type { Verdict } from "./events.ts";
import type { Conduct } from "./conduct.ts";
import { nextPauseRejects } from "./recovery.ts";
import { type Assessment, GUIDE_RISK, PAUSE_RISK } from "./assessment.ts";
import { rounded } from "./rounding.ts";
import { describeState, type Metrics } from "./metrics.ts";

const TIGHT_RISK = 0.1;

export interface ScoredVerdict {
  verdict: Verdict;
  margin: "tight" | "comfortable";
  metrics: Metrics;
}

/** Only a recorded halt reads as a pause, so that a change of policy never stops an agent with no new evidence. */
export function scoredVerdictOf(state: Conduct, { level, risk }: Assessment, policy: Policy): ScoredVerdict {
  const verdict = state.halt?.verdict ?? (level === "proceed" ? level : "guide");
  const tight = {
    proceed: rounded(GUIDE_RISK - risk) <= TIGHT_RISK,
    guide: rounded(PAUSE_RISK - risk) <= TIGHT_RISK,
    pause: nextPauseRejects(state, policy),
    reject: false,
  }[verdict];
  return {
    verdict,
    margin: tight ? "tight" : "comfortable",
    metrics: { ...describeState(state.evidence), V: rounded(state.valence), risk_score: risk },
  };
}
