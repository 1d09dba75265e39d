import type { JsonObject } from "../../platform/json.ts";
import { type Behaviour, EFFECTS } from "./canonical/form.ts";
import { isError } from "./document/findings.ts";
import type { CheckedOperation, Integration } from "./integration.ts";
import type { IntegrationRequest } from "./request.ts";

/** The request stays valid with these, but the operation is not ready. */
const BLOCKING_WARNINGS = ["MISSING_CREDENTIAL", "UNUSED_BAD_REF"];

export interface Assessment extends Behaviour {
  id: string;
  auth: string[][];
  approval_required: boolean;
  blockers: { code: string; message: string }[];
}

export function writePolicyOf({ policy }: IntegrationRequest): "approve" | "forbid" | "allow" {
  return policy?.writes ?? "approve";
}

export function isForbidden({ operation }: CheckedOperation, request: IntegrationRequest): boolean {
  return operation.effect !== "read" && writePolicyOf(request) === "forbid";
}

export function assess(checked: CheckedOperation, request: IntegrationRequest): Assessment {
  const { id, effect, safe_to_retry, retry_reason, idempotency_key, auth } = checked.operation;
  const blocking = checked.findings.filter((one) => isError(one) || BLOCKING_WARNINGS.includes(one.code));
  const blockers: Assessment["blockers"] = blocking.map(({ code, message }) => ({ code, message }));
  if (isForbidden(checked, request)) blockers.push({ code: "WRITES_FORBIDDEN", message: "The policy forbids changes" });
  const approval_required = effect !== "read" && writePolicyOf(request) !== "allow";
  return { id, effect, safe_to_retry, retry_reason, idempotency_key, auth, approval_required, blockers };
}

function readinessOf(errors: number, blocked: number, operations: number): "READY" | "PARTIALLY_READY" | "BLOCKED" {
  if (errors > 0 || blocked === operations) return "BLOCKED";
  return blocked > 0 ? "PARTIALLY_READY" : "READY";
}

/** Whether the system is fit to hand to an agent, operation by operation. */
export function analyze({ request, operations, findings }: Integration): JsonObject {
  const assessments = operations.map((checked) => assess(checked, request));
  const count = (holds: (one: Assessment) => boolean): number => assessments.filter(holds).length;
  const blocked = count(({ blockers }) => blockers.length > 0);
  const errors = findings.filter(isError);
  return {
    integration_id: request.integration_id,
    readiness: readinessOf(errors.length, blocked, assessments.length),
    summary: {
      operations: assessments.length,
      ...Object.fromEntries(EFFECTS.map((effect) => [effect, count((one) => one.effect === effect)])),
      unsafe_to_retry: count((one) => !one.safe_to_retry),
      approval_required: count((one) => one.approval_required),
      blocked,
    },
    errors,
    operations: assessments,
  };
}
