import { randomUUID } from "node:crypto";
import { policyOf } from "../../config/policy.ts";
import type { Setup } from "../../config/setup.ts";
import type { Receipt } from "../../domain/missions/receipts.ts";
import { digestOfJson } from "../../platform/digest.ts";
import { clip } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { judge, loadAgent } from "../agents/agent_stream.ts";

const ATTEMPT_DIGEST_CHARS = 16;

export async function gradeReceipt(
  tx: Transaction,
  { attempt, worker, reporter, independent, accepted, evidence }: Receipt,
  setup: Setup,
): Promise<void> {
  const agent = await loadAgent(tx, worker);
  const grade = {
    type: accepted ? "task_completed" as const : "task_failed" as const,
    observed: independent,
    sampled: true,
    confidence: agent.state.evidence.confidence,
    prediction: agent.state.prediction,
    attempt: digestOfJson(attempt).slice(0, ATTEMPT_DIGEST_CHARS),
  };
  const outcome = {
    kind: "outcome" as const,
    outcome_id: randomUUID(),
    grade,
    reporter,
    detail: clip(evidence, 1000),
  };
  await judge(tx, agent, { ...outcome, at: await tx.now() }, policyOf(setup.settings.policy));
}
