import { isObject, jsonPath, parseJson, storableText } from "../platform/json.ts";
import { refuseProblems } from "../platform/refusal.ts";
import type { JsonSchema } from "./listing.ts";

const MAX_DEPTH = 32;
const TYPES_SENT_AS_STRINGS = new Set(["number", "integer", "boolean", "array", "object"]);

/**
 * Undoes what hosts do to arguments: a value sent as JSON text is decoded where the schema expects another type, and
 * a null property is absent.
 */
export function tolerate(value: unknown, schema: JsonSchema | undefined, path: PropertyKey[] = []): unknown {
  if (path.length > MAX_DEPTH) {
    throw refuseProblems("INVALID_ARGUMENTS", [{ path: jsonPath(path), message: `nested over ${MAX_DEPTH} deep` }]);
  }
  if (typeof value === "string") {
    const decoded = TYPES_SENT_AS_STRINGS.has(schema?.type ?? "") ? parseJson(value) : undefined;
    if (decoded === undefined || typeof decoded === "string") return storableText(value);
    return tolerate(decoded, schema, path);
  }
  if (Array.isArray(value)) return value.map((item, index) => tolerate(item, schema?.items, [...path, index]));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]): [string, unknown] => [
    storableText(key),
    tolerate(child, schema?.properties?.[key], [...path, key]),
  ]);
  return Object.fromEntries(entries.filter(([, child]) => child !== null));
}
