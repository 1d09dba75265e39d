// The values that a schema lists, read as the type that it declares: `type: string, enum: [1, 2]` means "1" and "2".
import type { JsonObject } from "../../../platform/json.ts";

const DECIMAL = /^[-+]?\d+(\.\d+)?(e[-+]?\d+)?$/i;

function hasType(value: unknown, types: unknown[]): boolean {
  if (value === null) return types.includes("null");
  if (Array.isArray(value)) return types.includes("array");
  return types.includes(typeof value) || (Number.isInteger(value) && types.includes("integer"));
}

function asType(value: unknown, types: unknown[]): unknown {
  if (hasType(value, types) || typeof value === "object") return value;
  const text = String(value);
  const readings: unknown[] = [text];
  if (DECIMAL.test(text) && Number.isFinite(Number(text))) readings.push(Number(text));
  if (/^(true|false)$/i.test(text)) readings.push(text.toLowerCase() === "true");
  return readings.find((reading) => hasType(reading, types)) ?? value;
}

export function withValuesAsType(source: JsonObject, types: unknown[]): JsonObject {
  const schema = { ...source };
  if (Array.isArray(schema.enum)) schema.enum = schema.enum.map((value) => asType(value, types));
  for (const keyword of ["const", "default"]) {
    if (schema[keyword] !== undefined) schema[keyword] = asType(schema[keyword], types);
  }
  return schema;
}

/** Such an enum would refuse every value, as when a list's choices are written beside `items` and not in it. */
export function isEnumOfAnotherType({ enum: values }: JsonObject, types: unknown[]): boolean {
  if (!Array.isArray(values) || values.length === 0 || types.length === 0) return false;
  return !values.some((value) => value === null || hasType(value, types));
}
