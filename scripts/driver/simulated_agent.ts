import { DEFAULT_POLICY, type Policy } from "../../src/config/policy.ts";
import { assess } from "../../src/domain/governance/assessment.ts";
import type { Verdict } from "../../src/domain/governance/events.ts";
import type { Grade, OutcomeType } from "../../src/domain/governance/evidence.ts";
import { eventsForEvidence, type ScoredVerdict, scoredVerdictOf } from "../../src/domain/governance/verdict.ts";
import { type ReportedCall, toolCallsOf, withoutOverlap } from "../../src/domain/governance/reported_calls.ts";
import { type AgentEvent, type AgentState, evolveAgent } from "../../src/workflows/agents/agent_stream.ts";

/** An agent under the program's own rules, with no store and a clock that the caller moves. */
export class SimulatedAgent {
  now = 0;
  state: AgentState = evolveAgent(undefined, {
    kind: "onboarded",
    name: "agent",
    model_type: "any",
    ancestors: [],
    at: 0,
  });

  constructor(readonly policy: Policy = DEFAULT_POLICY) {}

  get reading(): ScoredVerdict {
    return scoredVerdictOf(this.state, assess(this.state.evidence, this.policy), this.policy);
  }

  apply(event: AgentEvent): Verdict {
    const isEvidence = event.kind !== "onboarded" && event.kind !== "named" && event.kind !== "presence" &&
      event.kind !== "moved";
    const events: AgentEvent[] = isEvidence ? eventsForEvidence("agent", this.state, event, this.policy) : [event];
    this.state = events.reduce(evolveAgent, this.state);
    return this.reading.verdict;
  }

  checkIn(confidence: number | undefined, ...results: ReportedCall[]): Verdict {
    const steps = withoutOverlap(this.state.evidence.steps, toolCallsOf(results, this.state.checked_in_at, this.now));
    const prediction_id = String(this.state.counts.check_ins);
    return this.apply({ kind: "check_in", at: this.now, prediction_id, response_text: "", confidence, steps });
  }

  outcome(type: OutcomeType, more: Partial<Grade> = {}): Verdict {
    const { prediction, evidence: { confidence } } = this.state;
    const grade = { type, observed: false, sampled: true, confidence, prediction, ...more };
    return this.apply({ kind: "outcome", at: this.now, outcome_id: "", grade });
  }
}
