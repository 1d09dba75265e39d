import canonicalize from "canonicalize";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** As `String`, which throws on an object that has a key named toString. */
export function stringOf(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => stringOf(item ?? "")).join();
  return String(isObject(value) ? {} : value);
}

/** The value of strict JSON text, or undefined when it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `events[0].id` for `["events", 0, "id"]`. */
export function jsonPath(segments: readonly PropertyKey[]): string {
  const path = segments.map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`).join("");
  return path.replace(/^\./, "") || "$";
}

/** Canonical JSON cannot hold a lone surrogate, nor PostgreSQL text a NUL; each becomes its visible stand-in. */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll("\0", "␀");
}

const MAX_DOCUMENT_DEPTH = 128;

/** YAML aliases let a small file stand for a huge value. */
const MAX_DOCUMENT_VALUES = 3_000_000;

/** A parsed document made safe to hash, store and walk by recursion. Throws a RangeError when it is past a bound. */
export function storableJson(document: unknown): unknown {
  let count = 0;
  const copy = (value: unknown, depth: number): unknown => {
    if (depth > MAX_DOCUMENT_DEPTH) throw new RangeError(`it is nested over ${MAX_DOCUMENT_DEPTH} levels deep`);
    if (++count > MAX_DOCUMENT_VALUES) throw new RangeError(`it holds over ${MAX_DOCUMENT_VALUES} values`);
    if (typeof value === "string") return storableText(value);
    if (typeof value === "number") return Number.isFinite(value) ? value : null;
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [storableText(key), copy(child, depth + 1)]));
  };
  return copy(document, 0);
}

/** RFC 6901: `/paths/~1pets` for `["paths", "/pets"]`. */
export function jsonPointer(segments: readonly PropertyKey[]): string {
  return segments.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** RFC 8785: equal values give equal text, whatever their key order. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? "null";
}
