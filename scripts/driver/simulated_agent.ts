import type { AgentEvent, Verdict } from "../../src/governance/agents/events.ts";
import { judged } from "../../src/governance/agents/journal.ts";
import { type AgentState, evolve } from "../../src/governance/agents/state.ts";
import { assess } from "../../src/governance/verdicts/assessment.ts";
import type { Grade, OutcomeType } from "../../src/governance/verdicts/evidence.ts";
import { type Reading, readingOf } from "../../src/governance/verdicts/reading.ts";
import { stepsOf, type ToolResult, withoutOverlap } from "../../src/governance/verdicts/reports.ts";
import { DEFAULT_POLICY, type Policy } from "../../src/setup/policy.ts";

/** An agent under the program's own rules, with no store and a clock that the caller moves. */
export class SimulatedAgent {
  now = 0;
  state: AgentState = evolve(undefined, { kind: "onboarded", name: "agent", model_type: "any", ancestors: [], at: 0 });

  constructor(readonly policy: Policy = DEFAULT_POLICY) {}

  get reading(): Reading {
    return readingOf(this.state, assess(this.state.evidence, this.policy), this.policy);
  }

  apply(event: AgentEvent): Verdict {
    this.state = judged("agent", this.state, event, this.policy).reduce(evolve, this.state);
    return this.reading.verdict;
  }

  checkIn(confidence: number | undefined, ...results: ToolResult[]): Verdict {
    const steps = withoutOverlap(this.state.evidence.steps, stepsOf(results, this.state.checked_in_at, this.now));
    const prediction_id = String(this.state.counts.check_ins);
    return this.apply({ kind: "check_in", at: this.now, prediction_id, response_text: "", confidence, steps });
  }

  outcome(type: OutcomeType, more: Partial<Grade> = {}): Verdict {
    const { prediction, evidence: { confidence } } = this.state;
    const grade = { type, observed: false, sampled: true, confidence, prediction, ...more };
    return this.apply({ kind: "outcome", at: this.now, outcome_id: "", grade });
  }
}
