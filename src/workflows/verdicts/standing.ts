import { policyOf } from "../../config/policy.ts";
import { commandFor, type Setup } from "../../config/setup.ts";
import type { Halt } from "../../domain/governance/events.ts";
import type { Agent } from "../agents/agent_stream.ts";
import { isOnTrial, type ScoredVerdict, scoredVerdictOf } from "../../domain/governance/verdict.ts";
import { assess } from "../../domain/governance/assessment.ts";

/** A verdict with its evidence and what to do about it, as an agent is told it. */
export interface Standing extends ScoredVerdict {
  decision: { action: "proceed" | "pause" };
  reasons: string[];
  guidance: string;
  next_action: string;
  conditions: string[];
  operator_command?: string;
}

export function resumeCommand(setup: Setup, uuid: string): string {
  return commandFor(setup, "agent", "resume", uuid);
}

function wayOut(halt: Halt, command: string): string {
  if (halt.by_person) return `Stop, and tell your person where the work stands. Only they lift this, with: ${command}`;
  const byOthers = `call request_dialectic_review, or ask your person to run: ${command}`;
  if (halt.verdict === "reject") return `Stop. You cannot lift this yourself: ${byOthers}`;
  if (isOnTrial(halt)) {
    return `You are on trial, with ${halt.trial?.tool_calls_left} tool calls and ${halt.trial?.begins_left} begin left. Produce good evidence and report it, then call self_recovery. Failing that, ${byOthers}`;
  }
  const alone = halt.trial ? "Call self_recovery to see what blocks you" : "Call self_recovery with a reflection";
  return `Stop this task. ${alone}; or ${byOthers}`;
}

export function standingOf({ id, state }: Agent, setup: Setup): Standing {
  const policy = policyOf(setup.settings.policy);
  const assessment = assess(state.evidence, policy);
  const { halt, conditions } = state;
  const reading = scoredVerdictOf(state, assessment, policy);
  const advice = [...new Set(assessment.concerns.map((concern) => concern.advice))];
  if (conditions.length > 0) advice.push(`Keep to the conditions of your review: ${conditions.join("; ")}`);
  const common = { ...reading, conditions, guidance: advice.join(" ") };
  if (halt) {
    const operator_command = halt.by_person ? commandFor(setup, "agent", "resume", id) : resumeCommand(setup, id);
    const lasting = halt.by_person
      ? "No evidence, trial or review lifts a person's pause."
      : "Your evidence has improved, but the verdict stands until it is lifted.";
    return {
      ...common,
      guidance: common.guidance || lasting,
      decision: { action: "pause" },
      reasons: halt.reasons,
      next_action: wayOut(halt, operator_command),
      operator_command,
    };
  }
  return {
    ...common,
    decision: { action: "proceed" },
    reasons: assessment.concerns.map(({ reason }) => reason),
    next_action: reading.verdict === "guide"
      ? "Follow the guidance and go on. Ignoring it raises your risk."
      : "Go on. When you learn how the work turned out, report it with outcome_event and its prediction_id.",
  };
}

/** Undefined while the verdict is `proceed`. Guidance is advice to the agent, so a person gets only its reasons. */
export function verdictWarning(agent: Agent, setup: Setup, reader: "agent" | "person" = "agent"): string | undefined {
  const { verdict, reasons, guidance, next_action } = standingOf(agent, setup);
  if (verdict === "proceed") return undefined;
  const advice = reader === "person" && verdict === "guide" ? [] : [guidance, next_action];
  return [`packr verdict: ${verdict}.`, ...reasons, ...advice].join(" ");
}
