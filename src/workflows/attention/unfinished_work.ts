import { eachWork } from "../../domain/missions/work_queries.ts";
import { MAY_STILL_RUN_SECONDS, operationStreams, UNCERTAIN } from "../../domain/operations/journal.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStreamOwnedBy } from "../../store/stream_lookup.ts";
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
  /** The once rule that guards it. */
  rule?: string;
  next_action: string;
}

/** Everybody's, or those of one agent. */
export async function* uncertainOperations(tx: Transaction, owner?: string): AsyncGenerator<UnfinishedWork> {
  const now = await tx.now();
  const operations = owner
    ? eachStreamOwnedBy(tx, operationStreams, owner, UNCERTAIN)
    : eachStream(tx, operationStreams, UNCERTAIN);
  for await (const { id, state: { reserved, unanswered } } of operations) {
    yield {
      kind: "uncertain_operation",
      id,
      owner: reserved.by,
      since: reserved.at,
      // A host's command may take any time.
      abandoned: unanswered !== undefined || (!reserved.guard && now - reserved.at > MAY_STILL_RUN_SECONDS),
      rule: reserved.guard?.rule,
      next_action: reserved.guard
        ? "Do not run it again. Find out whether it happened, and have your person record that with operations resolve."
        : "Resend the identical call to learn its state. Do not resubmit it under a new reference.",
    };
  }
}

/** Everybody's, or that of one agent. */
export async function* eachUnfinishedWork(tx: Transaction, holder?: string): AsyncGenerator<UnfinishedWork> {
  for await (
    const { id, state: { open_begin, task } } of eachWork(tx, holder ? { holder } : { state: "in_progress" })
  ) {
    if (!open_begin) continue;
    const next_action = task
      ? "Call task with the action start and this mission_id, to see its notes and go on."
      : "Call snapshot with this mission_id, and reconcile before you act.";
    const { worker, recorded_at: since } = open_begin;
    yield { kind: "open_begin", id, owner: worker?.uuid, since, abandoned: false, next_action };
  }
  yield* uncertainOperations(tx, holder);
}
