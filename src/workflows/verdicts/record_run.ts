// Puts a run on record. An agent's run is also evidence for its verdict.
import { randomUUID } from "node:crypto";
import type { Policy } from "../../config/policy.ts";
import { recordRun, type RunToRecord } from "../../domain/checks/runs.ts";
import { type Grade, isGood } from "../../domain/governance/evidence.ts";
import type { Transaction } from "../../store/store.ts";
import { type Agent, recordEvidence } from "../agents/agent_stream.ts";

/**
 * A stated confidence is set against the first result that follows it, and against the first failure. Failing tests on
 * the way to a fix are then one miss, and not one each.
 */
function gradeFor({ state }: Agent, passed: boolean): Grade {
  const { prediction, evidence: { confidence, grades }, halt } = state;
  const isSpent = grades.some((grade) =>
    grade.observed && grade.prediction === prediction && (passed || !isGood(grade))
  );
  const claim = isSpent || halt || prediction === undefined ? {} : { prediction, confidence };
  return { type: passed ? "test_passed" : "test_failed", observed: true, sampled: false, ...claim };
}

export async function recordAgentsRun(
  tx: Transaction,
  agent: Agent,
  { stream, run }: RunToRecord,
  policy: Policy,
): Promise<Agent> {
  const { isNews } = await recordRun(tx, stream, { ...run, by: agent.id });
  if (!isNews || run.result === "unknown" || run.part) return agent;
  const outcome = {
    kind: "outcome" as const,
    outcome_id: randomUUID(),
    grade: gradeFor(agent, run.result !== "failed"),
    reporter: "checks",
    detail: `The check "${run.check}" ${run.result === "likely" ? "is likely to have passed" : run.result}`,
  };
  return await recordEvidence(tx, agent, { ...outcome, at: await tx.now() }, policy);
}

/** To say that the tests pass, after they were seen to fail, is a failure at full confidence. */
export async function recordFalseClaim(tx: Transaction, agent: Agent, id: string, policy: Policy): Promise<Agent> {
  const grade: Grade = { type: "test_failed", observed: true, sampled: false, confidence: 1 };
  const detail = "It said that the tests pass, and they had failed";
  const outcome = { kind: "outcome" as const, outcome_id: id, grade, reporter: "checks", detail };
  return await recordEvidence(tx, agent, { ...outcome, at: await tx.now() }, policy);
}
