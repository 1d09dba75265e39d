import { canonicalJson } from "../../../platform/digest.ts";
import { isObject, type JsonObject } from "../../../platform/json.ts";

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
const FORMATS = [
  "date-time",
  "date",
  "time",
  "duration",
  "email",
  "hostname",
  "ipv4",
  "ipv6",
  "uri",
  "uri-reference",
  "uuid",
];

const NUMERIC_KEYWORD = /^(min|max|exclusiveM|multipleOf$)/;

function isPattern(value: unknown): boolean {
  try {
    return typeof value === "string" && Boolean(new RegExp(value, "u"));
  } catch {
    return false;
  }
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
const isNumber = (value: unknown): boolean => typeof value === "number";
const isText = (value: unknown): boolean => typeof value === "string";
const isAnything = (): boolean => true;

/** The keywords that hold no schema, each with what a validator accepts for it. */
export const PLAIN_KEYWORDS: Record<string, (value: unknown) => boolean> = {
  type: (value) => [value].flat().every((type) => TYPES.includes(type as string)) && [value].flat().length > 0,
  enum: (value) => Array.isArray(value) && value.length > 0,
  required: (value) => Array.isArray(value) && value.every(isText),
  multipleOf: (value) => isNumber(value) && Number(value) > 0,
  uniqueItems: (value) => typeof value === "boolean",
  pattern: isPattern,
  const: isAnything,
  default: isAnything,
  ...Object.fromEntries(["title", "description", "format", "contentMediaType"].map((name) => [name, isText])),
  ...Object.fromEntries(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"].map((name) => [name, isNumber])),
  ...Object.fromEntries(
    ["Length", "Items", "Properties"].flatMap((what) => [[`min${what}`, isCount], [`max${what}`, isCount]]),
  ),
};

const ONE_SCHEMA = ["items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames"];
const SCHEMA_LISTS = ["allOf", "anyOf", "oneOf", "prefixItems"];
const SCHEMA_MAPS = ["properties", "patternProperties"];

export function holdsSchemas(keyword: string): boolean {
  return [ONE_SCHEMA, SCHEMA_LISTS, SCHEMA_MAPS].some((keywords) => keywords.includes(keyword));
}

/** A keyword's value with each schema in it replaced. Undefined when it has the wrong shape. */
export function mapSchemas(
  keyword: string,
  value: unknown,
  change: (schema: unknown, keys: (string | number)[]) => JsonObject,
): unknown {
  if (SCHEMA_LISTS.includes(keyword)) {
    return Array.isArray(value) && value.length > 0 ? value.map((item, index) => change(item, [index])) : undefined;
  }
  if (!SCHEMA_MAPS.includes(keyword)) {
    if (typeof value === "boolean") return value;
    return isObject(value) ? change(value, []) : undefined;
  }
  if (!isObject(value) || (keyword === "patternProperties" && !Object.keys(value).every(isPattern))) return undefined;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, change(item, [name])]));
}

function distinct(values: unknown[]): unknown[] {
  return [...new Map(values.map((value) => [canonicalJson(value), value])).values()];
}

/** What only describes a value. */
export const ANNOTATIONS = ["description", "title", "default"];

/** Each of these may refuse null, whatever `type` says. */
const COMPOSING_KEYWORDS = ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "const"];

export function isComposed(schema: JsonObject): boolean {
  return COMPOSING_KEYWORDS.some((keyword) => schema[keyword] !== undefined);
}

function isFlaggedNullable(schema: JsonObject): boolean {
  return schema.nullable === true || schema["x-nullable"] === true;
}

/** Generators put the flag beside a composition, or in it as a member that constrains nothing. */
export function isNullable(schema: JsonObject): boolean {
  const isBareFlag = (member: unknown): boolean =>
    isObject(member) && isFlaggedNullable(member) && !isComposed(member) &&
    ["type", "enum", "properties"].every((keyword) => member[keyword] === undefined);
  return isFlaggedNullable(schema) || (Array.isArray(schema.allOf) && schema.allOf.some(isBareFlag));
}

/** A converted schema that also accepts null. */
export function orNull(schema: JsonObject): JsonObject {
  const { annotations = [], constraints = [] } = Object.groupBy(
    Object.entries(schema),
    ([keyword]) => ANNOTATIONS.includes(keyword) ? "annotations" : "constraints",
  );
  return { ...Object.fromEntries(annotations), anyOf: [Object.fromEntries(constraints), { type: "null" }] };
}

/** Restates Swagger's and OpenAPI 3.0's own dialects in plain JSON Schema, one level deep. */
export function toPlainJsonSchema(source: JsonObject): JsonObject {
  const schema = { ...source };
  // Some generators quote their numbers.
  for (const [keyword, value] of Object.entries(schema)) {
    if (NUMERIC_KEYWORD.test(keyword) && typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value)) {
      schema[keyword] = Number(value);
    }
  }
  if (schema.type === "file" || schema.format === "binary") {
    Object.assign(schema, { type: "string", contentMediaType: "application/octet-stream" });
  }
  if (!FORMATS.includes(schema.format as string)) delete schema.format;
  for (const [exclusive, bound] of [["exclusiveMinimum", "minimum"], ["exclusiveMaximum", "maximum"]] as const) {
    // These dialects flag a bound as exclusive. JSON Schema gives the bound itself under that keyword.
    if (schema[exclusive] === true) {
      schema[exclusive] = schema[bound];
      delete schema[bound];
    }
    if (schema[exclusive] === false) delete schema[exclusive];
  }
  if (isNullable(schema) && !isComposed(schema)) {
    schema.type &&= [schema.type, "null"].flat();
    if (Array.isArray(schema.enum)) schema.enum = [...schema.enum, null];
  }
  if (Array.isArray(schema.items)) schema.items = { anyOf: schema.items };
  // `required: true` is a parameter's flag, or a common slip. JSON Schema lists required names on the enclosing object.
  if (typeof schema.required === "boolean") delete schema.required;
  for (const keyword of ["type", "enum", "required"]) {
    if (Array.isArray(schema[keyword])) schema[keyword] = distinct(schema[keyword]);
  }
  return schema;
}
