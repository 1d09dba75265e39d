import { isoTime } from "../../platform/clock.ts";
import type { JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import type { Finding, GuardedEnding } from "./events.ts";
import { guardedAttempts, successorsAmong } from "./guarded.ts";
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
  /** These three are of a call that a once rule guards. */
  rule?: string;
  outcome?: GuardedEnding["outcome"];
  allowance?: { note?: string; allowed_at: string };
}

export function operationSummary({ id, state }: Operation): OperationSummary {
  const { reserved: { tool, request, by, guard }, recorded, unanswered, ended, resolved, allowed } = state;
  return {
    operation_ref: id,
    tool,
    request,
    ...reconciliationOf(state),
    reserved_by: by,
    reason: recorded?.result.reason,
    unanswered: unanswered?.cause,
    finding: resolved && { outcome: resolved.outcome, note: resolved.note, resolved_at: isoTime(resolved.at) },
    rule: guard?.rule,
    outcome: ended?.outcome,
    allowance: allowed && { note: allowed.note, allowed_at: isoTime(allowed.at) },
  };
}

export function operationDetails(operation: Operation): OperationSummary & { product_result: OperationResult | null } {
  return { ...operationSummary(operation), product_result: operation.state.recorded?.result ?? null };
}

/** Only a call's latest attempt decides, so a word on an earlier one would seem to work and do nothing. */
async function refuseIfSuperseded(tx: Transaction, { id }: Operation): Promise<void> {
  const successors = successorsAmong(await guardedAttempts(tx));
  let latest = successors.get(id);
  if (!latest) return;
  while (successors.has(latest.id)) latest = successors.get(latest.id) as Operation;
  throw new Refusal("INVALID_ARGUMENTS", `The call of "${id}" has been tried again since, as "${latest.id}"`, {
    next_action: "Look at that one with operations show, and name it if it is the one that you mean.",
  });
}

/** The reservation stays, so the reference can never run. Repeating the same finding changes nothing. */
export async function resolveOperation(tx: Transaction, ref: string, finding: Finding): Promise<Operation> {
  const operation = await loadOperation(tx, ref);
  const { reserved, recorded, ended, resolved, allowed } = operation.state;
  if (resolved?.outcome === finding.outcome && resolved.note === finding.note) return operation;
  // A command that failed, or hid its status, may or may not have had its effect.
  const isCertain = recorded || ended?.outcome === "succeeded" || ended?.outcome === "did-not-run";
  if (isCertain || resolved || allowed) {
    const has = resolved ? "a finding" : allowed ? "been allowed once more" : "a recorded result";
    const details = reserved.guard && { next_action: "To let the call run once more, use operations allow." };
    throw new Refusal("OPERATION_NOT_UNCERTAIN", `"${ref}" already has ${has}`, details);
  }
  if (ended) await refuseIfSuperseded(tx, operation);
  return await appendOperationEvent(tx, operation, { kind: "resolved", ...finding });
}

/** Saying it twice allows no more than saying it once. */
export async function allowOperation(tx: Transaction, ref: string, note: string | undefined): Promise<Operation> {
  const operation = await loadOperation(tx, ref);
  if (!operation.state.reserved.guard) {
    throw new Refusal(
      "INVALID_ARGUMENTS",
      `"${ref}" is an operation of the adapter, whose reference never runs again`,
      {
        next_action: "Have the agent use a new operation_ref.",
      },
    );
  }
  await refuseIfSuperseded(tx, operation);
  return operation.state.allowed ? operation : await appendOperationEvent(tx, operation, { kind: "allowed", note });
}
