// A host's calls under a project's once rules, in the journal. Each attempt is an operation, and its reference is
// once:RULE:DIGEST:NUMBER. A call that is made again keeps its digest, so that its attempts lie side by side.
import type { Transaction } from "../../store/store.ts";
import { findStreamIds } from "../../store/stream_lookup.ts";
import { loadStreams } from "../../store/streams.ts";
import type { Guard, GuardedEnding, Reservation } from "./events.ts";
import { appendOperationEvent, findOperation, GUARDED, type Operation, operationStreams, reserve } from "./journal.ts";

export type GuardedReservation = Reservation & { guard: Guard };

const DIGEST_CHARS = 12;
const STREAMS_PER_QUERY = 500;

/** Every attempt under any rule, oldest first. A rule may have been renamed, so none can be passed over unread. */
export async function guardedAttempts(tx: Transaction): Promise<Operation[]> {
  const ids = await findStreamIds(tx, operationStreams, { name: GUARDED });
  const all: Operation[] = [];
  for (let start = 0; start < ids.length; start += STREAMS_PER_QUERY) {
    all.push(...await loadStreams(tx, operationStreams, ids.slice(start, start + STREAMS_PER_QUERY)));
  }
  return all.sort((a, b) => a.state.reserved.at - b.state.reserved.at);
}

/** Keeps every other guarded call waiting. One lock serves all rules, since two names may be of one action. */
export function lockGuardedCalls(tx: Transaction): Promise<void> {
  return tx.lock("once", "");
}

/** The caller must hold the lock, and have found nothing in the way. */
export async function reserveAttempt(tx: Transaction, reservation: GuardedReservation): Promise<Operation> {
  const { identity, guard: { rule, repeats } } = reservation;
  const [, digest = identity.slice(0, DIGEST_CHARS), last = 0] = /:(\w{12}):(\d+)$/.exec(repeats?.at(-1) ?? "") ?? [];
  for (let number = Number(last) + 1;; number++) {
    const ref = `once:${rule}:${digest}:${number}`;
    if (!await findOperation(tx, ref)) return await reserve(tx, ref, reservation);
  }
}

/** Does nothing if its end is on record. */
export async function recordGuardedEnd(
  tx: Transaction,
  operation: Operation,
  ending: GuardedEnding | { kind: "unanswered"; cause: string },
): Promise<void> {
  if (operation.state.ended || (ending.kind === "unanswered" && operation.state.unanswered)) return;
  await appendOperationEvent(tx, operation, ending);
}

export function shareProject(a: Guard | undefined, b: Guard | undefined): boolean {
  return a?.projects.some((name) => b?.projects.includes(name)) ?? false;
}

/** For each attempt that was made again, the attempt that did so. `all` is oldest first. */
export function successorsAmong(all: Operation[]): Map<string, Operation> {
  const successors = new Map<string, Operation>();
  for (const later of all) for (const id of later.state.reserved.guard?.repeats ?? []) successors.set(id, later);
  // Format 3 did not name what a call repeats, but gave equal calls one identity.
  for (const equal of Map.groupBy(all, ({ state: { reserved } }) => reserved.identity).values()) {
    for (const [place, { id, state: { reserved: { guard }, ended } }] of equal.entries()) {
      const later = guard?.key ? undefined : equal.slice(place + 1).find(({ state: { reserved } }) => {
        return shareProject(guard, reserved.guard) && [guard?.files, ended?.files].includes(reserved.guard?.files);
      });
      if (later) successors.set(id, later);
    }
  }
  return successors;
}
