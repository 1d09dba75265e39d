import { Refusal } from "../platform/refusal.ts";
import { type Audit, audit } from "../store/audit.ts";
import type { Transaction } from "../store/store.ts";
import { STREAM_KINDS } from "./stream_kinds.ts";

const LISTED_FAULTS = 50;

export function auditOf(tx: Transaction): Promise<Audit> {
  return audit(tx, STREAM_KINDS);
}

export function requireIntact({ faults }: Audit): void {
  if (faults.length === 0) return;
  const lines = faults.slice(0, LISTED_FAULTS)
    .map(({ kind, stream_id, position, problem }) =>
      `${kind} ${JSON.stringify(stream_id)}, position ${position}: ${problem}`
    );
  if (faults.length > lines.length) lines.push(`and ${faults.length - lines.length} more`);
  throw new Refusal("STORE_DAMAGED", lines.join("\n"));
}
