import { isoTime } from "../../platform/clock.ts";
import type { OperationState } from "./fold.ts";

/** Where a reference stands, so that a caller can tell whether its operation ran. */
export interface Reconciliation {
  state: string;
  reserved_at?: string;
  recorded_at?: string;
  /** Why a result is not recorded, and what to do. */
  note?: string;
}

function stateName({ recorded, ended, resolved, allowed }: OperationState): string {
  if (allowed) return "ALLOWED_ONCE_MORE";
  if (resolved) return "OPERATION_RESOLVED_BY_ADMINISTRATOR";
  if (recorded || ended) return "RECORDED";
  return "RECONCILIATION_REQUIRED_NO_REINVOKE";
}

export function reconciliationOf(state: OperationState | undefined): Reconciliation {
  if (!state) return { state: "NOT_RESERVED" };
  const end = state.recorded ?? state.ended;
  return {
    state: stateName(state),
    reserved_at: isoTime(state.reserved.at),
    recorded_at: end && isoTime(end.at),
  };
}
