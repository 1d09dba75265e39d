import { isObject, jsonPath, parseJson, stringOf } from "../platform/json.ts";
import type { Problem } from "../platform/refusal.ts";
import type { JsonSchema } from "./listing.ts";
import { propertySchema } from "./tolerance.ts";

/** Items no longer than this are names, such as tags. In anything longer a comma belongs to the sentence. */
const MAX_NAME_CHARS = 128;
const NOTHING = /^\s*(?:null|undefined)?\s*$/;
const DECIMAL = /^\s*[+-]?(?:\d+\.?\d*|\.\d+)\s*$/;
const BOOLEANS = new Map([["true", true], ["yes", true], ["1", true], ["false", false], ["no", false], ["0", false]]);

function isBlank(value: unknown): boolean {
  return value === null || (typeof value === "string" && NOTHING.test(value));
}

/** What models put in an argument that they do not mean to use. */
function isPlaceholder(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isBlank);
  return isObject(value) ? Object.keys(value).length === 0 : isBlank(value);
}

function asText(value: unknown, { enum: choices }: JsonSchema): unknown {
  // A larger number has already lost digits.
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  if (typeof value !== "string") return value;
  const choice = value.trim().toLowerCase().replace(/[ -]/g, "_");
  return choices?.includes(choice) ? choice : value;
}

function asNumber(value: unknown): unknown {
  return typeof value === "string" && DECIMAL.test(value) ? Number(value) : value;
}

function asList(value: unknown, { items }: JsonSchema): unknown {
  if (items?.type === "object") return isObject(value) ? [value] : value;
  if (typeof value === "number") return [value];
  if (typeof value !== "string" || isBlank(value)) return value;
  // A list as Python prints it is read. Any other broken list stays refused, or it would be stored as one item.
  if (/^\s*\[\s*["']/.test(value)) return value.includes('"') ? value : parseJson(value.replaceAll("'", '"')) ?? value;
  if ((items?.maxLength ?? Infinity) > MAX_NAME_CHARS) return [value];
  if (/^\s*[[{]/.test(value)) return value;
  const names = value.split(/[,\n]/).map((name) => name.trim()).filter((name) => name !== "");
  return names.length > 0 ? names : value;
}

/** The value in the type that the schema asks for, if it can mean only one thing there. Otherwise it is unchanged. */
function converted(value: unknown, schema: JsonSchema): unknown {
  if (schema.type === "array") return asList(value, schema);
  if (Array.isArray(value)) return value.length === 1 && typeof value[0] !== "object" ? value[0] : value;
  switch (schema.type) {
    case "string":
      return asText(value, schema);
    case "number":
    case "integer":
      return asNumber(value);
    case "boolean":
      return isObject(value) ? value : BOOLEANS.get(stringOf(value).trim().toLowerCase()) ?? value;
    default:
      return schema.anyOf?.some(({ type }) => type === "string") ? asText(value, schema) : value;
  }
}

/**
 * Mends the slips that models make, but only at the paths that validation refused, so that a valid value never changes:
 * an empty `details` still clears a note's details.
 */
export function mended(args: unknown, inputSchema: JsonSchema, problems: Problem[]): unknown {
  const refused = new Set(problems.map(({ path }) => path));

  function mend(value: unknown, schema: JsonSchema | undefined, path: PropertyKey[]): unknown {
    if (!schema) return value;
    const better = refused.has(jsonPath(path)) ? converted(value, schema) : value;
    if (better !== value) return better;
    if (Array.isArray(value)) return value.map((item, index) => mend(item, schema.items, [...path, index]));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).flatMap(([key, child]) => mendProperty(key, child, schema, path)));
  }

  /** No entry, if the property is to count as absent. */
  function mendProperty(key: string, value: unknown, parent: JsonSchema, above: PropertyKey[]): [string, unknown][] {
    const path = [...above, key];
    // A required list keeps its blanks, because its items may go by their places.
    const isOptional = Object.hasOwn(parent.properties ?? {}, key) && !parent.required?.includes(key);
    if (isOptional && refused.has(jsonPath(path)) && isPlaceholder(value)) return [];
    if (isOptional && Array.isArray(value)) {
      const kept = value.filter((item, index) => !(isBlank(item) && refused.has(jsonPath([...path, index]))));
      if (kept.length < value.length) return kept.length > 0 ? [[key, kept]] : [];
    }
    return [[key, mend(value, propertySchema(parent, key), path)]];
  }

  return mend(args, inputSchema, []);
}
