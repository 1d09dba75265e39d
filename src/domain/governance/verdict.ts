import type { Policy } from "../../config/policy.ts";
import { assess, type Assessment, describeState, GUIDE_RISK, type Metrics, PAUSE_RISK } from "./assessment.ts";
import { type Conduct, evolveConduct } from "./conduct.ts";
import type { ConductEvent, Timed, Verdict } from "./events.ts";
import { haltFor, nextPauseRejects } from "./recovery.ts";
import { rounded } from "./evidence.ts";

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

/** The events to store for a piece of evidence: itself, and then the halt that it calls for, if any. */
export function eventsForEvidence(
  uuid: string,
  before: Conduct,
  event: Timed<ConductEvent>,
  policy: Policy,
): Timed<ConductEvent>[] {
  const conduct = evolveConduct(before, event);
  const assessment = assess(conduct.evidence, policy);
  const halted = haltFor(uuid, conduct, assessment, policy);
  const halts = halted ? [{ ...halted, at: event.at }] : [];
  if (event.kind !== "check_in") return [event, ...halts];

  // A check-in also keeps what the agent was told, because a later policy could not work that out again.
  const { verdict, metrics } = scoredVerdictOf(halts.reduce(evolveConduct, conduct), assessment, policy);
  return [{ ...event, told: { verdict, metrics } }, ...halts];
}
