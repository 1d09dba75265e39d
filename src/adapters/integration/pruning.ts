import { isObject, type JsonObject } from "../../platform/json.ts";
import { clip } from "../../platform/text.ts";
import { objectIn } from "./document/lenient_values.ts";
import type { Endpoint } from "./readers/openapi_inputs.ts";
import { childOf, keysOfRef, type Located } from "./document/references.ts";

/** What to leave out, so that a request fits its size limit. */
export interface Trimming {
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

/** How many keys lead to a reusable part, by section: three for `components/schemas/Pet`. */
const PART_DEPTHS: Record<string, number> = { components: 3, definitions: 2, parameters: 2, responses: 2 };

/** Something that a kept operation refers to: its keys in the source, and in the pruned description. */
interface Part {
  from: string[];
  to: string[];
}

function setAt(document: JsonObject, keys: string[], value: unknown): void {
  let parent = document;
  for (const key of keys.slice(0, -1)) {
    // Without a prototype, a key such as "__proto__" is only a key.
    parent[key] ??= Object.create(null);
    parent = parent[key] as JsonObject;
  }
  parent[keys.at(-1) as string] = value;
}

function partDepthOf(section: string = ""): number {
  return Object.hasOwn(PART_DEPTHS, section) ? PART_DEPTHS[section] as number : Infinity;
}

/** A description that holds only these operations, and what they refer to. */
export function prune(source: JsonObject, endpoints: (Endpoint & { id: string })[], trimming: Trimming): JsonObject {
  const root: Located = { value: source, path: [] };
  const parts = new Map<string, Part>();

  /** Marks a $ref's target to be kept, and gives the $ref that will lead to it in the pruned description. */
  const keepTarget = (ref: string): string => {
    const keys = keysOfRef(ref);
    if (!keys || keys.reduce(childOf, root).value === undefined) return ref;
    const depth = partDepthOf(keys[0]);
    const from = keys.slice(0, depth);
    const id = JSON.stringify(from);
    let part = parts.get(id);
    if (!part) {
      // A target outside the reusable parts, such as in another operation, is moved so that its surroundings can go.
      part = { from, to: depth <= keys.length ? from : ["x-shared", `part${parts.size}`] };
      parts.set(id, part);
    }
    return part.to === part.from ? ref : `#/${part.to.join("/")}`;
  };

  const copyKeyword = (keyword: string, value: unknown): unknown => {
    if (keyword === "$ref" && typeof value === "string") return keepTarget(value);
    if (keyword === "description" && typeof value === "string") return clip(value, trimming.maxDescriptionChars);
    if (LITERALS.includes(keyword)) return value;
    if (NAMED_ENTRIES.includes(keyword) && isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, copy(child)]));
    }
    return copy(value);
  };

  const copy = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(copy);
    if (!isObject(value)) return value;
    const used = Object.entries(value).filter(([keyword]) => !UNUSED.test(keyword));
    return Object.fromEntries(used.map(([keyword, child]) => [keyword, copyKeyword(keyword, child)]));
  };

  const { title, version } = objectIn(source.info);
  const document: JsonObject = Object.assign(Object.create(null), { info: { title, version } });
  for (const key of KEPT_AT_ROOT) document[key] = source[key];
  for (const [name, scheme] of Object.entries(objectIn(objectIn(source.components).securitySchemes))) {
    setAt(document, ["components", "securitySchemes", name], copy(scheme));
  }
  for (const { id, method, template, item, operation } of endpoints) {
    const { responses, ...rest } = objectIn(operation.value);
    for (const key of ["parameters", "servers"]) {
      const shared = objectIn(item.value)[key];
      if (shared) setAt(document, ["paths", template, key], copy(shared));
    }
    // The ID is written in, because a made-up or numbered one depends on operations that are being dropped.
    setAt(
      document,
      ["paths", template, method],
      copy({ ...rest, operationId: id, responses: trimming.dropResponses ? undefined : responses }),
    );
  }
  // A Map's iterator also visits the parts that copying adds.
  for (const { from, to } of parts.values()) setAt(document, to, copy(from.reduce(childOf, root).value));
  return document;
}
