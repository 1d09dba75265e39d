// An agent's verdict: how its evidence reads, when that halts it, and what lifts a halt.
import type { Policy } from "../../config/policy.ts";
import {
  assess,
  type Assessment,
  type Blocker,
  describeState,
  GUIDE_RISK,
  type Metrics,
  PAUSE_RISK,
} from "./assessment.ts";
import { type Conduct, evolveConduct, GOOD_EVIDENCE_TO_RESUME } from "./conduct.ts";
import type { ConductEvent, Halt, Timed, Verdict } from "./events.ts";
import { rounded } from "./evidence.ts";

const TIGHT_RISK = 0.1;

export interface ScoredVerdict {
  verdict: Verdict;
  margin: "tight" | "comfortable";
  metrics: Metrics;
}

/** Only a recorded halt reads as a pause, so that a change of policy never stops an agent with no new evidence. */
export function verdictOf({ halt }: Conduct, { level }: Assessment): Verdict {
  return halt?.verdict ?? (level === "proceed" ? level : "guide");
}

export function scoredVerdictOf(state: Conduct, assessment: Assessment, policy: Policy): ScoredVerdict {
  const [verdict, { risk }] = [verdictOf(state, assessment), assessment];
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

// working -> pause -> (trial) -> working, by self-recovery, a review or a person
// working -> reject -> working, by a review or a person
// any of these -> a person's pause -> working, by a person's command

export function nextPauseRejects({ pauses, counts }: Conduct, policy: Policy): boolean {
  const recent = pauses.filter((checkIns) => counts.check_ins - checkIns <= policy.reject_within_check_ins);
  return recent.length + 1 >= policy.reject_pauses;
}

/** The event that stops a working agent, if its evidence calls for one. */
export function haltFor(
  uuid: string,
  state: Conduct,
  assessment: Assessment,
  policy: Policy,
): ConductEvent | undefined {
  if (state.halt || assessment.level !== "pause") return undefined;
  const reasons = assessment.concerns.map(({ reason }) => reason);
  if (!nextPauseRejects(state, policy)) return { kind: "halted", verdict: "pause", reasons, origin: uuid };
  const repeated = `Paused ${policy.reject_pauses} times within ${policy.reject_within_check_ins} check-ins.`;
  return { kind: "halted", verdict: "reject", reasons: [repeated, ...reasons], origin: uuid };
}

export function isOnTrial({ trial }: Halt): boolean {
  return trial !== undefined && trial.tool_calls_left > 0;
}

/** What keeps an agent from lifting its own halt. */
export function blockersOf({ halt, evidence }: Conduct, policy: Policy): Blocker[] {
  if (!halt) return [];
  if (halt.by_person) return [{ reason: "A person paused you.", clears_when: "A person runs agent resume." }];
  if (halt.verdict === "reject") {
    return [{ reason: "The verdict is reject.", clears_when: "A review resolves, or the operator resumes you." }];
  }
  const missing = GOOD_EVIDENCE_TO_RESUME - halt.good_evidence;
  const unproven = {
    reason: `${halt.good_evidence} of ${GOOD_EVIDENCE_TO_RESUME} pieces of good evidence since the pause.`,
    clears_when:
      `${missing} more new successful calls or good outcomes are recorded, or an observer accepts your work.`,
  };
  return [...assess(evidence, policy).blockers, ...(missing > 0 ? [unproven] : [])];
}

/** What an attempt at self-recovery earns: a resume, the one trial, or nothing. */
export function attemptRecovery(
  state: Conduct,
  reflection: string | undefined,
  policy: Policy,
): ConductEvent | undefined {
  if (!state.halt) return undefined;
  if (blockersOf(state, policy).length === 0) {
    return { kind: "resumed", by: "self_recovery", reason: reflection ?? "The state is safe again.", conditions: [] };
  }
  // One pause has one trial, and a reject or a person's pause has none.
  const { verdict, by_person, trial } = state.halt;
  if (!reflection || verdict === "reject" || by_person || trial) return undefined;
  return { kind: "trial", reflection, tool_calls: policy.trial_tool_calls };
}

export function haltStatus({ verdict }: Halt): "paused" | "rejected" {
  return verdict === "pause" ? "paused" : "rejected";
}

/** Whether two agents are under one and the same halt, as an origin and its heirs are. */
export function isSameHalt(a: Halt | undefined, b: Halt | undefined): boolean {
  return a !== undefined && a.origin === b?.origin && a.since === b.since;
}
