// Puts the end of a guarded call on record, and the call itself if the hook before it was lost.
import type { GuardedEnd } from "../../domain/once/repeats.ts";
import type { FilesSeen } from "../../domain/operations/events.ts";
import {
  guardedAttempts,
  type GuardedReservation,
  lockGuardedCalls,
  recordGuardedEnd,
  reserveAttempt,
} from "../../domain/operations/guarded.ts";
import { loadOperation } from "../../domain/operations/journal.ts";
import type { Transaction } from "../../store/store.ts";
import { keepWordKey, type WordKey } from "../../store/word_keys.ts";

export interface EndToRecord {
  identity: string;
  /** Names the host's call. */
  call: string;
  end: GuardedEnd & FilesSeen;
  /** What to record first, if the call turns out to have no reservation. */
  unreserved?: { reservation: GuardedReservation; key: WordKey };
}

/** Recording them twice changes nothing. `by` is the agent's UUID. */
export async function recordEnds(tx: Transaction, ends: EndToRecord[], by: string): Promise<void> {
  await lockGuardedCalls(tx);
  const all = await guardedAttempts(tx);
  for (const { identity, call, end, unreserved } of ends) {
    const own = all.findLast(({ state: { reserved } }) =>
      reserved.identity === identity && reserved.guard?.call === call
    );
    // Loaded again under its lock, because a person may be adding a finding.
    let attempt = own && await loadOperation(tx, own.id);
    if (!attempt && unreserved) {
      await keepWordKey(tx, unreserved.key);
      attempt = await reserveAttempt(tx, { ...unreserved.reservation, by });
    }
    // A model's provider may give a later call the same ID, and its refusal says nothing of one that was seen to start.
    if (attempt?.state.unanswered && end.kind === "ended" && end.outcome === "did-not-run") continue;
    if (attempt) await recordGuardedEnd(tx, attempt, end);
  }
}
