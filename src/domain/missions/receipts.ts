import { verificationOf } from "./decision.ts";
import type { RecordedEvent } from "./events.ts";
import { countingReceipt, evolve, type MissionState, workerOf } from "./state.ts";

/** One identity's answer on another's work, or on its own. */
export interface Receipt {
  attempt: string;
  worker: string;
  reporter: string;
  independent: boolean;
  accepted: boolean;
  evidence: string;
}

/** The receipts of a batch that count, and whose worker and reporter are both known. */
export function receiptsIn(missionId: string, state: MissionState, events: RecordedEvent[]): Receipt[] {
  if (!events.some((event) => event.actor && event.kind === "observe" && event.fact === "receipt")) return [];
  return events.flatMap((event) => {
    state = evolve(state, event);
    const [receipt, worker] = [countingReceipt(state), workerOf(state)];
    if (receipt?.id !== event.id || !receipt.actor || !worker) return [];
    return {
      attempt: `${missionId}\n${state.last_attempt?.id ?? ""}`,
      worker: worker.uuid,
      reporter: receipt.actor.uuid,
      independent: verificationOf(state, receipt) === "independent",
      accepted: receipt.value === "accepted",
      evidence: `Mission ${missionId}: ${receipt.evidence}`,
    };
  });
}
