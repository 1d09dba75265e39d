// Makes one document of a description, in which each $ref is a plain pointer from the top, or is marked as unresolved.
// json-schema-ref-parser cannot do this: one missing or remote $ref fails its whole bundle, where here it costs only
// the operations that use it, and it does not know `$self`.
import { isObject, type JsonObject, jsonPointer } from "../../../platform/json.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { objectIn } from "../document/lenient_values.ts";
import { keysOfRef, MAX_HOPS, refOf, refTo } from "../document/references.ts";
import { BUNDLED, isLiteral, isNameMap, isUnused, UNRESOLVED_BECAUSE } from "../document/structure.ts";
import { FIXED_METHODS } from "../readers/http_methods.ts";
import { type FileSource, placeBelow, Resolver, Unresolved, type ValueInFile } from "./resolver.ts";

const MAX_VALUES = 6_000_000;
const MAX_DEPTH = 256;

const PROSE_KEYWORDS = ["description", "summary"];
const PATH_ITEM_KEYWORDS = [...FIXED_METHODS, "additionalOperations", "parameters", "servers"];

/** OpenAPI allows no $ref for these, but the usual bundlers do. They are written out in place, as name maps are. */
const WRITTEN_IN_PLACE = new Set([
  ...PROSE_KEYWORDS,
  ...PATH_ITEM_KEYWORDS,
  ...["info", "components", "security", "required", "enum", "allOf", "anyOf", "oneOf"],
]);

/** These have done their work once every $ref is a pointer, and would mislead a second reading. */
const IDENTIFIERS = ["$self", "$id", "$anchor", "$dynamicAnchor"];

/** For a description inside a request, which has no folder. */
const NO_FILES: FileSource = { rootUrl: "request:/", open: () => new Unresolved("is outside the document") };

class Bundler {
  readonly #resolver: Resolver;
  /** The targets that go under `x-bundled`, by their key there. */
  readonly #parts = new Map<string, ValueInFile>();
  /** The $refs that are being written out in place. To meet one of them again is to go in a circle. */
  readonly #inProgress = new Set<unknown>();
  #valuesCopied = 0;

  constructor(document: JsonObject, files: FileSource) {
    this.#resolver = new Resolver(document, files);
  }

  bundle(): JsonObject {
    const document = objectIn(this.#copy(this.#resolver.root, "", 0));
    const parts = Object.entries(objectIn(document[BUNDLED]));
    // A Map's iterator also visits the parts that copying adds.
    for (const [key, place] of this.#parts) parts.push([key, this.#copy(place, "", 0)]);
    return parts.length > 0 ? { ...document, [BUNDLED]: Object.fromEntries(parts) } : document;
  }

  /** `keyword` is the key that the value stands under, or empty when that key is a name or an index. */
  #copy(place: ValueInFile, keyword: string, depth: number): unknown {
    const { value } = place;
    if (++this.#valuesCopied > MAX_VALUES || depth > MAX_DEPTH) {
      const message = `With its $refs, the description holds over ${MAX_VALUES} values or ${MAX_DEPTH} levels`;
      throw new Refusal("INVALID_INPUT", message);
    }
    if (typeof value !== "object" || value === null || isUnused(keyword)) return value;
    const isReference = refOf(value) !== undefined;
    if (isLiteral(keyword) && !(isReference && WRITTEN_IN_PLACE.has(keyword))) return value;
    if (Array.isArray(value)) {
      const itemKeyword = keyword === "servers" ? keyword : "";
      return value.map((_, index) => this.#copy(placeBelow(place, index), itemKeyword, depth + 1));
    }

    const holdsNames = isNameMap(keyword, value);
    const keys = Object.keys(value).filter((key) => holdsNames || !IDENTIFIERS.includes(key));
    const copy = Object.fromEntries(
      keys.map((key) => [key, this.#copy(placeBelow(place, key), holdsNames ? "" : key, depth + 1)]),
    );
    return isReference ? this.#resolved(place, copy, keyword, depth) : copy;
  }

  #resolved(place: ValueInFile, copy: JsonObject, keyword: string, depth: number): unknown {
    const target = this.#resolver.targetOf(place);
    if (target instanceof Unresolved) return unresolved(place, copy, target.reason);
    const isPart = typeof target.value === "object" || typeof target.value === "boolean";
    if (!isPart && !PROSE_KEYWORDS.includes(keyword) && target.file.name !== "") {
      return unresolved(place, copy, "is not part of an API description");
    }
    // A path may take some operations from its $ref, and add others of its own.
    const extendsPathItem = PATH_ITEM_KEYWORDS.some((key) => key in copy);
    const isInPlace = extendsPathItem || WRITTEN_IN_PLACE.has(keyword) || isNameMap(keyword, copy);
    if (!isInPlace) return { ...copy, $ref: this.#refTo(target, refOf(copy) as string) };

    if (this.#inProgress.has(place.value) || this.#inProgress.size > MAX_HOPS) {
      return unresolved(place, copy, "leads back to itself, where OpenAPI allows no $ref");
    }
    this.#inProgress.add(place.value);
    const content = this.#copy(target, keyword, depth + 1);
    this.#inProgress.delete(place.value);
    const { $ref: _ref, ...siblings } = copy;
    return isObject(content) ? { ...content, ...siblings } : content;
  }

  #refTo(target: ValueInFile, written: string): string {
    const keys = target.path.map(String);
    // An extension is not walked, so a target in one is copied, for the sake of the files that it may refer to.
    const isInExtension = this.#resolver.files !== NO_FILES &&
      keys.some((key) => key.startsWith("x-") && isUnused(key));
    const staysInPlace = target.file === this.#resolver.root.file && !isInExtension;
    if (staysInPlace) return keysOfRef(written)?.join("\0") === keys.join("\0") ? written : refTo(keys);
    const key = target.file.name + (keys.length > 0 ? `#${jsonPointer(keys)}` : "");
    this.#parts.set(key, target);
    return refTo([BUNDLED, key]);
  }
}

function unresolved({ file }: ValueInFile, copy: JsonObject, reason: string): JsonObject {
  const ref = refOf(copy) as string;
  // Left bare, a pointer from another file might find something of the same name in this one.
  const $ref = ref.startsWith("#") ? file.name + ref : ref;
  const where = file.name === "" ? "" : ` (in ${file.name})`;
  return { [UNRESOLVED_BECAUSE]: reason + where, ...copy, $ref };
}

export function bundle(document: JsonObject, files: FileSource = NO_FILES): JsonObject {
  return new Bundler(document, files).bundle();
}
