import { isObject, type JsonObject } from "../../platform/json.ts";
import { clip } from "../../platform/text.ts";
import { objectIn } from "./document/lenient_values.ts";
import type { Endpoint } from "./readers/openapi_inputs.ts";
import { childOf, keysOf, type Located } from "./document/references.ts";

export interface Thrift {
  dropResponses: boolean;
  maxDescriptionChars: number;
}

/** Objects whose keys are the author's names, where "example" or "x-id" is a name and not a keyword. */
const NAMED_ENTRIES = [
  "properties",
  "patternProperties",
  "$defs",
  "definitions",
  "headers",
  "responses",
  "content",
  "variables",
];
const LITERALS = ["default", "enum", "const", "security"];
const UNUSED = /^(examples?|externalDocs|callbacks|links|tags|xml|discriminator|x-(?!nullable$).*)$/;
const KEPT_AT_ROOT = [
  "swagger",
  "openapi",
  "host",
  "basePath",
  "schemes",
  "consumes",
  "produces",
  "servers",
  "security",
  "securityDefinitions",
];

/** How many keys name a reusable part, by the section that it is in. */
const PART_DEPTHS: Record<string, number> = { components: 3, definitions: 2, parameters: 2, responses: 2 };

function put(document: JsonObject, keys: string[], value: unknown): void {
  const parent = keys.slice(0, -1).reduce((node, key) => (node[key] ??= Object.create(null)) as JsonObject, document);
  parent[keys.at(-1) as string] = value;
}

/** A description that holds only these operations, and what they refer to. */
export function prune(source: JsonObject, endpoints: (Endpoint & { id: string })[], thrift: Thrift): JsonObject {
  const root: Located = { value: source, path: [] };
  const parts = new Map<string, { from: string[]; to: string[] }>();

  const follow = (ref: string): string => {
    const keys = keysOf(ref);
    if (!keys || keys.reduce(childOf, root).value === undefined) return ref;
    const depth = Object.hasOwn(PART_DEPTHS, keys[0] ?? "") ? PART_DEPTHS[keys[0] as string] as number : Infinity;
    const from = keys.slice(0, depth);
    // A target anywhere else, such as inside another operation, moves out so that its surroundings can go.
    const part = parts.get(JSON.stringify(from)) ??
      { from, to: depth <= keys.length ? from : ["x-shared", `part${parts.size}`] };
    parts.set(JSON.stringify(from), part);
    return part.to === part.from ? ref : `#/${part.to.join("/")}`;
  };

  const copy = (value: unknown, hasNames = false): unknown => {
    if (Array.isArray(value)) return value.map((item) => copy(item));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, child]) => {
        if (hasNames) return [[key, copy(child)]];
        if (UNUSED.test(key)) return [];
        if (key === "$ref" && typeof child === "string") return [[key, follow(child)]];
        if (key === "description" && typeof child === "string") return [[key, clip(child, thrift.maxDescriptionChars)]];
        return [[key, LITERALS.includes(key) ? child : copy(child, NAMED_ENTRIES.includes(key))]];
      }),
    );
  };

  const { title, version } = objectIn(source.info);
  const document: JsonObject = Object.assign(Object.create(null), { info: { title, version } });
  for (const key of KEPT_AT_ROOT) document[key] = source[key];
  for (const [name, scheme] of Object.entries(objectIn(objectIn(source.components).securitySchemes))) {
    put(document, ["components", "securitySchemes", name], copy(scheme));
  }
  for (const { id, method, template, item, operation } of endpoints) {
    const { responses, ...rest } = objectIn(operation.value);
    for (const key of ["parameters", "servers"]) {
      const shared = objectIn(item.value)[key];
      if (shared) put(document, ["paths", template, key], copy(shared));
    }
    // The ID is written in, because a made-up or numbered one depends on operations that are being dropped.
    put(
      document,
      ["paths", template, method],
      copy({ ...rest, operationId: id, responses: thrift.dropResponses ? undefined : responses }),
    );
  }
  // A Map's iterator also visits the parts that copying adds.
  for (const { from, to } of parts.values()) put(document, to, copy(from.reduce(childOf, root).value));
  return document;
}
