import { isObject } from "../platform/json.ts";

/**
 * The proofs themselves, and the names that something stored is found by. Masking a name would make two of them one,
 * or let an operation that was reserved under it run again.
 */
const KEPT_WHOLE = /^(?:id|\w+_id|continuity_token|operation_ref|cursor|after|source|principal|operator|observer)$/;

/** Gives a text without its secrets. */
export type Mask = (text: string) => string;

/** A call's arguments with their texts masked. The name of each field that this changes is added to `changed`. */
export function withTextsMasked(value: unknown, mask: Mask, changed: Set<string>, field = ""): unknown {
  if (typeof value === "string") {
    const masked = mask(value);
    if (masked !== value) changed.add(field);
    return masked;
  }
  if (Array.isArray(value)) return value.map((item) => withTextsMasked(item, mask, changed, field));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [
      key,
      KEPT_WHOLE.test(key) ? child : withTextsMasked(child, mask, changed, field || key),
    ]),
  );
}
