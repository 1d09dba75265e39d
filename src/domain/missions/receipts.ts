import type { SpokenEvent } from "./events.ts";
import { evolve } from "./fold.ts";
import { countingReceipt, type MissionState, workerOf } from "./state.ts";

/** One identity's answer on another's work, or on its own. */
export interface Receipt {
  kind: "receipt";
  /** An agent's UUID, "person" or "checks". */
  reporter: string;
  independent: boolean;
  accepted: boolean;
  evidence: string;
}

/** Something that a mission's events say about a worker's attempt. */
export type AttemptEvent = (Receipt | { kind: "attempt_began" | "attempt_ended" }) & {
  worker: string;
  /** The ID of the attempt's begin. It is empty for work that was reported with no attempt. */
  beginId: string;
};

/** `state` is the state after the event. */
function attemptEventOf(state: MissionState, event: SpokenEvent): AttemptEvent | undefined {
  if (event.kind === "begin") {
    return event.actor && { kind: "attempt_began", worker: event.actor.uuid, beginId: event.id };
  }
  const worker = workerOf(state)?.uuid;
  if (!worker) return undefined;
  const beginId = state.last_attempt?.id ?? "";
  const deliveredWithNoAttempt = !state.last_attempt && !state.open_begin &&
    state.final_reached?.position === state.revision;
  if (event.kind === "end" || deliveredWithNoAttempt) return { kind: "attempt_ended", worker, beginId };

  const receipt = countingReceipt(state);
  const reporter = receipt?.by ?? receipt?.actor?.uuid;
  if (receipt?.id !== event.id || !reporter) return undefined;
  return {
    kind: "receipt",
    worker,
    beginId,
    reporter,
    independent: receipt.verifier !== "self",
    accepted: receipt.value === "accepted",
    evidence: receipt.evidence,
  };
}

/** The begins, ends and counting receipts of a batch, in order, where the worker and any reporter have identities. */
export function attemptEventsIn(before: MissionState, events: SpokenEvent[]): AttemptEvent[] {
  const found: AttemptEvent[] = [];
  let state = before;
  for (const event of events) {
    state = evolve(state, event);
    const attemptEvent = attemptEventOf(state, event);
    if (attemptEvent) found.push(attemptEvent);
  }
  return found;
}
