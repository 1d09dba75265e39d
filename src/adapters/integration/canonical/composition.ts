// What a schema says together with those that it includes by $ref and allOf.
import { isObject, type JsonObject } from "../../../platform/json.ts";
import { listIn, objectIn } from "../document/lenient_values.ts";
import { type Located, refOf, targetOfRef } from "../document/references.ts";

const MAX_INCLUDED_SCHEMAS = 200;

/** A schema and those that it includes, nearest first. */
function includedBy(root: Located, schema: unknown, keywords: string[] = ["allOf"]): JsonObject[] {
  const included = new Set([objectIn(schema)]);
  // A Set's iterator also visits what is added on the way, and each only once.
  for (const one of included) {
    const ref = refOf(one);
    const target = ref === undefined ? undefined : targetOfRef(root, ref)?.value;
    for (const member of [target, ...keywords.flatMap((keyword) => listIn(one[keyword]))]) {
      if (included.size >= MAX_INCLUDED_SCHEMAS) return [...included];
      if (isObject(member)) included.add(member);
    }
  }
  return [...included];
}

/** Empty when no type is declared. */
export function typesOf(root: Located, schema: unknown): unknown[] {
  return [includedBy(root, schema).find(({ type }) => type !== undefined)?.type ?? []].flat();
}

const ownReadOnlyNames = new WeakMap<JsonObject, string[]>();

/** The properties that the server fills in. A request need not hold them, even when they are required. */
export function readOnlyNamesOf(root: Located, schema: unknown): string[] {
  return includedBy(root, schema).flatMap((one) => {
    const names = ownReadOnlyNames.get(one) ?? Object.entries(objectIn(one.properties))
      .filter(([, property]) => includedBy(root, property).find((part) => "readOnly" in part)?.readOnly === true)
      .map(([name]) => name);
    ownReadOnlyNames.set(one, names);
    return names;
  });
}

/** The properties that a schema, or any of its alternatives, requires. */
export function requiredNamesOf(root: Located, schema: unknown): unknown[] {
  return includedBy(root, schema, ["allOf", "anyOf", "oneOf"]).flatMap(({ required }) => listIn(required));
}
