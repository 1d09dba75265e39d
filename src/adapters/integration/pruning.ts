import { isObject, type JsonObject } from "../../platform/json.ts";
import { clip } from "../../platform/text.ts";
import { objectIn, textIn } from "./document/lenient_values.ts";
import type { Endpoint } from "./readers/openapi_inputs.ts";
import { childOf, keysOfRef, type Located, refOf, resolveRefs, targetOfRef } from "./document/references.ts";
import { ASSIGNED_ID, BUNDLED, isLiteral, isNameMap, isUnused, SHARED } from "./document/structure.ts";

/** What to leave out, so that a request fits its size limit. */
export interface Trimming {
  dropResponses: boolean;
  maxDescriptionChars: number;
}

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
const PART_DEPTHS: Record<string, number> = {
  components: 3,
  definitions: 2,
  parameters: 2,
  responses: 2,
  [BUNDLED]: 2,
};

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

/** The places in `paths` whose operations are unknown, because a $ref there leads nowhere. */
export function unresolvedPaths(source: JsonObject): Located[] {
  const root: Located = { value: source, path: [] };
  const paths = childOf(root, "paths");
  if (refOf(paths.value) !== undefined) return [paths];
  return Object.keys(objectIn(paths.value)).filter((key) => !key.startsWith("x-")).flatMap((template) => {
    const written = childOf(paths, template);
    const item = resolveRefs(root, written, []);
    if (!item) return written;
    const { value } = childOf(item, "additionalOperations");
    return refOf(value) === undefined ? [] : { value, path: [...written.path, "additionalOperations"] };
  });
}

/** A description that holds only these operations and unresolved paths, and what they refer to. */
export function prune(
  source: JsonObject,
  endpoints: (Endpoint & { id: string })[],
  unresolved: Located[],
  trimming: Trimming,
): JsonObject {
  const root: Located = { value: source, path: [] };
  const parts = new Map<string, Part>();

  /** Marks a $ref's target to be kept, and gives the $ref that will lead to it in the pruned description. */
  const keepTarget = (ref: string): string => {
    const keys = keysOfRef(ref);
    if (!keys || !targetOfRef(root, ref)) return ref;
    const depth = partDepthOf(keys[0]);
    const from = keys.slice(0, depth);
    const id = JSON.stringify(from);
    let part = parts.get(id);
    if (!part) {
      // A target outside the reusable parts, such as in another operation, is moved so that its surroundings can go.
      part = { from, to: depth <= keys.length ? from : [SHARED, `part${parts.size}`] };
      parts.set(id, part);
    }
    return part.to === part.from ? ref : `#/${part.to.join("/")}`;
  };

  const copyKeyword = (keyword: string, value: unknown): unknown => {
    if (keyword === "$ref" && typeof value === "string") return keepTarget(value);
    if (keyword === "description" && typeof value === "string") return clip(value, trimming.maxDescriptionChars);
    if (isLiteral(keyword)) return value;
    if (isNameMap(keyword, value)) {
      return Object.fromEntries(Object.entries(objectIn(value)).map(([name, child]) => [name, copy(child)]));
    }
    return copy(value);
  };

  const copy = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(copy);
    if (!isObject(value)) return value;
    const used = Object.entries(value).filter(([keyword]) => !isUnused(keyword));
    return Object.fromEntries(used.map(([keyword, child]) => [keyword, copyKeyword(keyword, child)]));
  };

  const { title, version } = objectIn(source.info);
  const document: JsonObject = Object.assign(Object.create(null), { info: { title, version } });
  for (const key of KEPT_AT_ROOT) document[key] = source[key];
  for (const [name, scheme] of Object.entries(objectIn(objectIn(source.components).securitySchemes))) {
    setAt(document, ["components", "securitySchemes", name], copy(scheme));
  }
  if (refOf(source.components) !== undefined) document.components = copy(source.components);
  for (const { path, value } of unresolved) setAt(document, path.map(String), copy(value));
  for (const { id, keys, template, item, operation } of endpoints) {
    const { responses, ...rest } = objectIn(operation.value);
    for (const key of ["parameters", "servers"]) {
      const shared = objectIn(item.value)[key];
      if (shared) setAt(document, ["paths", template, key], copy(shared));
    }
    const kept = objectIn(copy({ ...rest, responses: trimming.dropResponses ? undefined : responses }));
    // A made-up or numbered ID depends on operations that are being dropped. It goes beside the author's own, so that
    // the request is judged, and warned of, as the description would be.
    if (id !== textIn(rest.operationId)) kept[ASSIGNED_ID] = id;
    setAt(document, ["paths", template, ...keys], kept);
  }
  // A Map's iterator also visits the parts that copying adds.
  for (const { from, to } of parts.values()) setAt(document, to, copy(from.reduce(childOf, root).value));
  return document;
}
