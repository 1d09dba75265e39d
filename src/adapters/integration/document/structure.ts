// What a key of a description means, for the walks that cross a whole description without knowing each kind of object.
import { isObject } from "../../../platform/json.ts";

/** Holds what was brought in from other files, each part under its file's name and its pointer there. */
export const BUNDLED = "x-bundled";

/** Holds the targets of $refs whose surroundings were pruned. */
export const SHARED = "x-shared";

/** Beside a $ref that could not be bundled, this says why. */
export const UNRESOLVED_BECAUSE = "x-unresolved";

/** The ID that an imported operation had in the whole description, when that is not its `operationId`. */
export const ASSIGNED_ID = "x-assigned-id";

/** Objects whose keys are the author's names, where "example" or "x-id" is a name and not a keyword. */
const NAME_MAPS = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"],
  ...["paths", "additionalOperations", "headers", "responses", "content", "encoding", "variables"],
  ...["schemas", "parameters", "requestBodies", "pathItems", "mediaTypes", "securitySchemes", "securityDefinitions"],
  ...[BUNDLED, SHARED],
]);

const LITERALS = new Set(["default", "enum", "const", "security"]);
const UNUSED = /^(examples?|externalDocs|callbacks|webhooks|links|tags|xml|discriminator|x-.*)$/;
const USED_EXTENSIONS = new Set(["x-nullable", BUNDLED, SHARED, UNRESOLVED_BECAUSE]);

export function isNameMap(keyword: string, value: unknown): boolean {
  return NAME_MAPS.has(keyword) && isObject(value);
}

/** Its value is data, in which nothing is a keyword. */
export function isLiteral(keyword: string): boolean {
  return LITERALS.has(keyword);
}

/** No tool reads it. */
export function isUnused(keyword: string): boolean {
  return UNUSED.test(keyword) && !USED_EXTENSIONS.has(keyword);
}

/** The children of a list or an object that may hold keywords, each with the keys that lead to it. */
export function* partsOf(value: unknown): Generator<[keys: (string | number)[], part: object]> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (typeof child !== "object" || child === null) continue;
    const keyword = String(key);
    const isReference = typeof child.$ref === "string";
    const isData = keyword === "default" || keyword === "const" || (isLiteral(keyword) && !isReference);
    if (isData || isUnused(keyword)) continue;
    if (isReference || !isNameMap(keyword, child)) yield [[key], child];
    else for (const [name, entry] of Object.entries(child)) if (isObject(entry)) yield [[key, name], entry];
  }
}
