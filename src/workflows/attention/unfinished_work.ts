import { missionStreams, OPEN_BEGIN } from "../../domain/missions/journal.ts";
import { MAY_STILL_RUN_SECONDS, operationStreams, UNCERTAIN } from "../../domain/operations/journal.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";

/** An attempt or an operation that was started and never settled. */
export interface UnfinishedWork {
  kind: "open_begin" | "uncertain_operation";
  /** The mission's ID, or the operation's reference. */
  id: string;
  owner?: string;
  /** Unix seconds. */
  since: number;
  /** True when it is known to be running no longer. */
  abandoned: boolean;
  next_action: string;
}

export async function findUnfinishedWork(tx: Transaction): Promise<UnfinishedWork[]> {
  const found: UnfinishedWork[] = [];
  const now = await tx.now();
  for await (const { id, state: { open_begin } } of eachStream(tx, missionStreams, OPEN_BEGIN)) {
    if (!open_begin) continue;
    const next_action = "Call snapshot with this mission_id, and reconcile before you act.";
    found.push({
      kind: "open_begin",
      id,
      owner: open_begin.worker?.uuid,
      since: open_begin.recorded_at,
      abandoned: false,
      next_action,
    });
  }
  for await (const { id, state: { reserved, unanswered } } of eachStream(tx, operationStreams, UNCERTAIN)) {
    found.push({
      kind: "uncertain_operation",
      id,
      owner: reserved.by,
      since: reserved.at,
      abandoned: unanswered !== undefined || now - reserved.at > MAY_STILL_RUN_SECONDS,
      next_action: "Resend the identical call to learn its state. Do not resubmit it under a new reference.",
    });
  }
  return found;
}
