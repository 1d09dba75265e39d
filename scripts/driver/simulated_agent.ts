import type { AgentEvent, Verdict } from "../../src/domain/governance/events.ts";
import { judged } from "../../src/workflows/agents/agent_stream.ts";
import { type AgentState, evolve } from "../../src/domain/governance/conduct.ts";
import { assess } from "../../src/domain/governance/assessment.ts";
import type { Grade, OutcomeType } from "../../src/domain/governance/evidence.ts";
import { type Reading, readingOf } from "../../src/domain/governance/reading.ts";
import { stepsOf, type ToolResult, withoutOverlap } from "../../src/workflows/verdicts/check_in.ts";
import { DEFAULT_POLICY, type Policy } from "../../src/config/policy.ts";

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
