import { digestOfJson } from "../../platform/digest.ts";
import type { JsonObject } from "../../platform/json.ts";
import { writePolicyOf } from "./analysis.ts";
import { isError } from "./document/findings.ts";
import type { Integration } from "./integration.ts";

export function discover({ request, shape, authSchemes, found, operations }: Integration): JsonObject {
  const allowedIds = new Set(operations.map(({ operation }) => operation.id));
  return {
    integration_id: request.integration_id,
    interface: shape,
    auth_schemes: authSchemes,
    operation_count: found.length,
    operations: found.map(({ id, label }) => ({
      id,
      endpoint: label === id ? undefined : label,
      allowed: allowedIds.has(id),
    })),
  };
}

export function normalize(
  { request, shape, authSchemes, operations }: Integration,
): { digest: string; canonical: JsonObject } {
  const canonical = {
    schema_version: "packr.integration.canonical.v1",
    integration_id: request.integration_id,
    system: request.system,
    interface: shape,
    auth_schemes: authSchemes,
    credentials: (request.credentials ?? []).toSorted((a, b) => a.scheme < b.scheme ? -1 : 1),
    policy: { writes: writePolicyOf(request) },
    operations: operations.map(({ operation }) => operation),
    $defs: Object.fromEntries(operations.flatMap(({ definitions }) => Object.entries(definitions))),
  };
  return { digest: digestOfJson(canonical), canonical };
}

export function validate({ findings }: Integration): JsonObject {
  const errors = findings.filter(isError).length;
  return { valid: errors === 0, errors, warnings: findings.length - errors, findings };
}
