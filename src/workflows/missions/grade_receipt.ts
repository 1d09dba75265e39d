import { randomUUID } from "node:crypto";
import type { Policy } from "../../config/policy.ts";
import { claimFor } from "../../domain/governance/claims.ts";
import type { Grade } from "../../domain/governance/evidence.ts";
import type { AttemptEvent } from "../../domain/missions/receipts.ts";
import { digestOfJson } from "../../platform/digest.ts";
import { clip } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { appendAgentEvent, loadAgent, recordEvidence } from "../agents/agent_stream.ts";

const ATTEMPT_KEY_CHARS = 16;
const MAX_DETAIL_CHARS = 1000;

export function attemptKey(missionId: string, beginId: string): string {
  return digestOfJson(`${missionId}\n${beginId}`).slice(0, ATTEMPT_KEY_CHARS);
}

/** Tells a worker's stream of its attempt. A receipt becomes an outcome, graded against the claim for that attempt. */
export async function tellWorker(
  tx: Transaction,
  missionId: string,
  attemptEvent: AttemptEvent,
  policy: Policy,
): Promise<void> {
  const worker = await loadAgent(tx, attemptEvent.worker);
  const attempt = attemptKey(missionId, attemptEvent.beginId);
  if (attemptEvent.kind !== "receipt") {
    await appendAgentEvent(tx, worker, { kind: attemptEvent.kind, attempt, mission: missionId });
    return;
  }
  const grade: Grade = {
    type: attemptEvent.accepted ? "task_completed" : "task_failed",
    observed: attemptEvent.independent,
    sampled: true,
    attempt,
    ...claimFor(worker.state.claims, attempt),
  };
  const detail = clip(`Mission ${missionId}: ${attemptEvent.evidence}`, MAX_DETAIL_CHARS);
  const outcome = {
    kind: "outcome" as const,
    outcome_id: randomUUID(),
    grade,
    reporter: attemptEvent.reporter,
    detail,
  };
  await recordEvidence(tx, worker, { ...outcome, at: await tx.now() }, policy);
}
