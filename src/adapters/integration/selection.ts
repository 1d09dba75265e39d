import type { FoundOperation } from "./canonical/form.ts";
import { claimName, slug } from "./canonical/names.ts";
import { type Finding, finding } from "./document/findings.ts";

type OperationNames = Omit<FoundOperation, "read">;

export function madeUpId(label: string): string {
  return slug(label.toLowerCase(), 100).replace(/_+/g, "_");
}

/** Gives each operation an ID of its own. A made-up ID never takes one that another operation declares. */
export function withIds<Found extends OperationNames>(operations: Found[]): (Found & { id: string })[] {
  const taken = new Set(operations.flatMap(({ assignedId, declaredId }) => assignedId ?? declaredId ?? []));
  const seen = new Set<string>();
  return operations.map((operation) => {
    const wanted = operation.assignedId ?? operation.declaredId;
    if (wanted === undefined) return { ...operation, id: claimName(taken, madeUpId(operation.label)) };
    const id = seen.has(wanted) ? claimName(taken, wanted) : wanted;
    seen.add(wanted);
    return { ...operation, id };
  });
}

export function namingFindings({ id, declaredId, label, path }: OperationNames & { id: string }): Finding[] {
  if (declaredId === undefined) {
    return [finding("MISSING_OPERATION_ID", path, `${label} has no ID, and is called ${id}`)];
  }
  return id === declaredId
    ? []
    : [finding("DUPLICATE_OPERATION_ID", path, `${declaredId} is taken, so ${label} is called ${id}`)];
}

/** `allow` names operations by ID, or by method and path. Without it, all are allowed. */
export function selectAllowed<Found extends OperationNames & { id: string }>(
  operations: Found[],
  allow: string[] | undefined,
  findings: Finding[],
): Found[] {
  if (!allow) return operations;
  const known = new Set(operations.flatMap(({ id, label }) => [id, label]));
  const wanted = new Set(allow);
  allow.forEach((name, index) => {
    if (!known.has(name)) {
      findings.push(finding("UNKNOWN_ALLOWED_OPERATION", ["allow", index], `No operation is called ${name}`));
    }
  });
  return operations.filter(({ id, label }) => wanted.has(id) || wanted.has(label));
}
