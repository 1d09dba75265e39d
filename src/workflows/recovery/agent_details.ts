import type { Setup } from "../../config/setup.ts";
import { openReviewOf } from "../../domain/governance/review_stream.ts";
import type { JsonObject } from "../../platform/json.ts";
import type { Transaction } from "../../store/store.ts";
import type { Agent } from "../agents/agent_stream.ts";
import { type AgentSummary, agentSummary } from "../agents/summary.ts";
import { standingOf } from "../verdicts/standing.ts";
import { reviewDetails } from "./review_views.ts";

/** An agent with its standing and its open review. */
export async function agentDetails(tx: Transaction, agent: Agent, setup: Setup): Promise<AgentSummary & JsonObject> {
  const { verdict, margin, metrics, reasons, conditions } = standingOf(agent, setup);
  const review = await openReviewOf(tx, agent.state);
  return {
    ...agentSummary(agent),
    verdict,
    margin,
    metrics,
    reasons,
    evidence: agent.state.counts,
    // A review's own conditions take the place of earlier ones, so that the result stays within its budget.
    conditions: review ? undefined : conditions,
    open_review: review ? reviewDetails(review, await tx.now(), setup) : null,
  };
}
