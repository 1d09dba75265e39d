import { isObject, jsonPath, parseJson, storableText } from "../platform/json.ts";
import { refuseProblems } from "../platform/refusal.ts";
import type { JsonSchema } from "./listing.ts";

const MAX_DEPTH = 32;
const TYPES_SENT_AS_STRINGS = new Set(["number", "integer", "boolean", "array", "object"]);
/** Gemini CLI offers the model this argument on every tool, for its own scheduler, and then passes it on. */
const ARGUMENTS_ADDED_BY_HOSTS = new Set(["wait_for_previous"]);

/** An empty cursor can pass validation, and would be refused only by the listing, when it is too late to mend. */
function saysNothing(argument: string, value: unknown): boolean {
  return ARGUMENTS_ADDED_BY_HOSTS.has(argument) || (argument === "cursor" && value === "");
}

export function propertySchema(parent: JsonSchema | undefined, key: string): JsonSchema | undefined {
  const ofAnyKey = parent?.additionalProperties;
  return parent?.properties?.[key] ?? (typeof ofAnyKey === "object" ? ofAnyKey : undefined);
}

/**
 * Undoes what hosts do to arguments: a value sent as JSON text is decoded where the schema expects another type, a
 * null property is absent, and so is an argument that the host added.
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
  const isTopLevel = path.length === 0;
  const meant = Object.entries(value).filter(([key, child]) => !(isTopLevel && saysNothing(key, child)));
  const entries = meant.map(([key, child]): [string, unknown] => [
    storableText(key),
    tolerate(child, propertySchema(schema, key), [...path, key]),
  ]);
  return Object.fromEntries(entries.filter(([, child]) => child !== null));
}
