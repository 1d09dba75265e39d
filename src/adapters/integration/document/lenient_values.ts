// Descriptions in the wild hold anything anywhere, so each value is read for what it can give.
import { isObject, type JsonObject } from "../../../platform/json.ts";

export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** YAML makes numbers of unquoted versions and names. */
export function textIn(value: unknown): string | undefined {
  return (typeof value === "string" || typeof value === "number") && String(value).trim() || undefined;
}

/** `wanted`, or the first numbered form of it that `taken` does not hold; which it then holds. */
export function claimName(taken: Set<string>, wanted: string, fold: (name: string) => string = String): string {
  let name = wanted;
  for (let number = 2; taken.has(fold(name)); number++) name = `${wanted}_${number}`;
  taken.add(fold(name));
  return name;
}

/** Safe as a file name, a tool name and a part of a URI. */
export function slug(text: string, maxChars: number): string {
  return text.replace(/[^A-Za-z0-9_-]+/g, "_").slice(0, maxChars).replace(/^_+|_+$/g, "") || "unnamed";
}
