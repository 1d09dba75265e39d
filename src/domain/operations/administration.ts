import { isoTime } from "../../platform/clock.ts";
import type { JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import type { Finding } from "./events.ts";
import { appendOperationEvent, loadOperation, type Operation } from "./journal.ts";
import { type Reconciliation, reconciliationOf } from "./reconciliation.ts";
import type { OperationResult } from "./results.ts";

export interface OperationSummary extends Reconciliation {
  operation_ref: string;
  tool: string;
  request: JsonObject;
  reserved_by?: string;
  reason?: string;
  unanswered?: string;
  finding?: Finding & { resolved_at: string };
}

export function operationSummary({ id, state }: Operation): OperationSummary {
  const { reserved: { tool, request, by }, recorded, unanswered, resolved } = state;
  return {
    operation_ref: id,
    tool,
    request,
    ...reconciliationOf(state),
    reserved_by: by,
    reason: recorded?.result.reason,
    unanswered: unanswered?.cause,
    finding: resolved && { outcome: resolved.outcome, note: resolved.note, resolved_at: isoTime(resolved.at) },
  };
}

export function operationDetails(operation: Operation): OperationSummary & { product_result: OperationResult | null } {
  return { ...operationSummary(operation), product_result: operation.state.recorded?.result ?? null };
}

/** The reservation stays, so the reference can never run. Repeating the same finding changes nothing. */
export async function resolveOperation(tx: Transaction, ref: string, finding: Finding): Promise<Operation> {
  const operation = await loadOperation(tx, ref);
  const { recorded, resolved } = operation.state;
  if (resolved?.outcome === finding.outcome && resolved.note === finding.note) return operation;
  if (!recorded && !resolved) return await appendOperationEvent(tx, operation, { kind: "resolved", ...finding });
  throw new Refusal("OPERATION_NOT_UNCERTAIN", `"${ref}" already has ${resolved ? "a finding" : "a recorded result"}`);
}
