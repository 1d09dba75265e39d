import { Refusal } from "../../platform/refusal.ts";
import { summaryOf } from "./administration.ts";
import { answered, type Reconciliation, type Result } from "../../toolsets/adapter/envelope.ts";
import { type Intent, MAY_STILL_RUN_SECONDS, type Operation, reconciliationOf } from "./journal.ts";

/** A refusal that knows the reference's state, as it was when the refusal was decided. */
export class ReservedRefusal extends Refusal {
  readonly reconciliation: Reconciliation;

  constructor(operation: Operation, code: Refusal["code"], message: string, details: Refusal["details"] = {}) {
    super(code, message, details);
    this.reconciliation = reconciliationOf(operation.state);
  }
}

export function uncertain(operation: Operation, cause: string, details: Refusal["details"] = {}): Refusal {
  const message = `"${operation.id}" may have run, and has no recorded result: ${cause}`;
  return new ReservedRefusal(operation, "RECONCILIATION_REQUIRED_NO_REINVOKE", message, details);
}

/** The answer for a reference that is already reserved. Nothing runs. */
export function replay(operation: Operation, intent: Intent, now: number): Result {
  const { reserved, recorded, resolved, unanswered } = operation.state;
  const { tool, request, state, finding } = summaryOf(operation);
  if (reserved.identity !== intent.identity) {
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
    return answered(operation.id, recorded.result, {
      ...reconciliationOf(operation.state),
      state: "ADAPTER_LOCAL_CACHED_RESULT_NOT_NEW_PRODUCT_EXECUTION",
    });
  }
  if (unanswered) throw uncertain(operation, unanswered.cause);
  if (now - reserved.at > MAY_STILL_RUN_SECONDS) throw uncertain(operation, "its process stopped");
  throw uncertain(operation, "it may still be running", {
    next_action:
      `Ask again shortly, with the identical call. If there is no result after ${MAY_STILL_RUN_SECONDS} seconds, have the administrator settle it with operations resolve. Do not resubmit under a new reference.`,
  });
}
