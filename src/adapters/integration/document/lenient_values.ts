// A description may hold anything anywhere, so these read a value of the wrong type as an empty one.
import { isObject, type JsonObject } from "../../../platform/json.ts";

export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Trimmed text, or undefined when it is blank. A number counts, because YAML makes one of an unquoted version. */
export function textIn(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  return String(value).trim() || undefined;
}
