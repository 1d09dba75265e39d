import { Refusal } from "../../platform/refusal.ts";
import { operationSummary } from "./administration.ts";
import type { Reservation } from "./events.ts";
import { MAY_STILL_RUN_SECONDS, type Operation } from "./journal.ts";
import { type Reconciliation, reconciliationOf } from "./reconciliation.ts";
import type { OperationResult } from "./results.ts";

const REPLAYED = "ADAPTER_LOCAL_CACHED_RESULT_NOT_NEW_PRODUCT_EXECUTION";

/** An operation's result, and whether it is new or replayed. */
export interface Answer {
  result: OperationResult;
  reconciliation: Reconciliation;
}

/** A refusal that knows the reference's state, as it was when the refusal was decided. */
export class ReservedRefusal extends Refusal {
  readonly reconciliation: Reconciliation;

  constructor(operation: Operation, code: Refusal["code"], message: string, details: Refusal["details"] = {}) {
    super(code, message, details);
    this.reconciliation = reconciliationOf(operation.state);
  }
}

export function uncertainRefusal(operation: Operation, cause: string, details: Refusal["details"] = {}): Refusal {
  const message = `"${operation.id}" may have run, and has no recorded result: ${cause}`;
  return new ReservedRefusal(operation, "RECONCILIATION_REQUIRED_NO_REINVOKE", message, details);
}

/** The answer for a reference that is already reserved: its recorded result, or a refusal. Nothing runs. */
export function replayOperation(operation: Operation, wanted: Reservation, now: number): Answer {
  const { reserved, recorded, resolved, unanswered } = operation.state;
  const { tool, request, state, finding } = operationSummary(operation);
  if (reserved.identity !== wanted.identity) {
    const message = `"${operation.id}" belongs to a call of ${tool} with another request or other registered inputs`;
    throw new ReservedRefusal(operation, "OPERATION_IDENTITY_CONFLICT", message, {
      original: { tool, request, state },
    });
  }
  if (resolved) {
    const message = `The administrator's finding on "${operation.id}" is ${resolved.outcome}: ${resolved.note}`;
    const details = { finding, late_result: recorded?.result };
    throw new ReservedRefusal(operation, "OPERATION_RESOLVED_BY_ADMINISTRATOR", message, details);
  }
  if (recorded) {
    return { result: recorded.result, reconciliation: { ...reconciliationOf(operation.state), state: REPLAYED } };
  }
  if (unanswered) throw uncertainRefusal(operation, unanswered.cause);
  if (now - reserved.at > MAY_STILL_RUN_SECONDS) throw uncertainRefusal(operation, "its process stopped");
  throw uncertainRefusal(operation, "it may still be running", {
    next_action:
      `Ask again shortly, with the identical call. If there is no result after ${MAY_STILL_RUN_SECONDS} seconds, have the administrator settle it with operations resolve. Do not resubmit under a new reference.`,
  });
}
