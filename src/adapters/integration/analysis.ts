import type { JsonObject } from "../../platform/json.ts";
import { type Behaviour, EFFECTS } from "./canonical/form.ts";
import { isError } from "./document/findings.ts";
import type { Integration, StudiedOperation } from "./integration.ts";
import type { Request } from "./request.ts";

export interface Assessment extends Behaviour {
  id: string;
  auth: string[][];
  approval_required: boolean;
  blockers: { code: string; message: string }[];
}

export function writePolicyOf({ policy }: Request): "approve" | "forbid" | "allow" {
  return policy?.writes ?? "approve";
}

export function isForbidden({ operation }: StudiedOperation, request: Request): boolean {
  return operation.effect !== "read" && writePolicyOf(request) === "forbid";
}

export function assess(studied: StudiedOperation, request: Request): Assessment {
  const { id, effect, safe_to_retry, retry_reason, idempotency_key, auth } = studied.operation;
  const blockers: Assessment["blockers"] = studied.findings.filter((one) =>
    isError(one) || one.code === "MISSING_CREDENTIAL"
  )
    .map(({ code, message }) => ({ code, message }));
  if (isForbidden(studied, request)) blockers.push({ code: "WRITES_FORBIDDEN", message: "The policy forbids changes" });
  const approval_required = effect !== "read" && writePolicyOf(request) !== "allow";
  return { id, effect, safe_to_retry, retry_reason, idempotency_key, auth, approval_required, blockers };
}

/** Whether the system is fit to hand to an agent, operation by operation. */
export function analyze({ request, operations, findings }: Integration): JsonObject {
  const assessments = operations.map((studied) => assess(studied, request));
  const count = (holds: (one: Assessment) => boolean): number => assessments.filter(holds).length;
  const blocked = count(({ blockers }) => blockers.length > 0);
  const errors = findings.filter(isError);
  return {
    integration_id: request.integration_id,
    readiness: errors.length > 0 || blocked === assessments.length
      ? "BLOCKED"
      : blocked > 0
      ? "PARTIALLY_READY"
      : "READY",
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
