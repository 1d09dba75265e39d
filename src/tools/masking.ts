import { isObject } from "../platform/json.ts";
import { withoutProofs } from "../platform/redaction.ts";

/**
 * The proofs themselves, and the names that something stored is found by. Masking a name would make two of them one,
 * or let an operation that was reserved under it run again.
 */
const KEPT_WHOLE = /^(?:id|\w+_id|continuity_token|operation_ref|cursor|after|source|principal|operator|observer)$/;

/** A call's arguments without the session IDs and tokens that the model pasted into its texts. */
export function withPastedProofsMasked(value: unknown): unknown {
  if (typeof value === "string") return withoutProofs(value);
  if (Array.isArray(value)) return value.map(withPastedProofsMasked);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, KEPT_WHOLE.test(key) ? child : withPastedProofsMasked(child)]),
  );
}
