// Finds what a $ref names: a file, a document's `$self`, a schema's `$id`, an `$anchor`, or a pointer into any of them.
import { unescape } from "node:querystring";
import { objectIn } from "../document/lenient_values.ts";
import { childOf, keysOfRef, type Located, MAX_HOPS, refOf } from "../document/references.ts";
import { partsOf } from "../document/structure.ts";

/** Why a $ref leads nowhere, in words that follow the $ref itself. */
export class Unresolved {
  constructor(readonly reason: string) {}
}

export interface SourceFile {
  /** Its path from the description's folder. Empty for the description itself. */
  name: string;
  url: string;
  value: unknown;
}

export interface FileSource {
  rootUrl: string;
  open(url: URL): SourceFile | Unresolved;
}

/** A value in one of the files. `base` is the URI that $refs in it are relative to. */
export interface ValueInFile extends Located {
  file: SourceFile;
  base: string;
}

/** Shared by all the $refs that one pointer passes through, so that a circle of them ends. */
interface Budget {
  hopsLeft: number;
}

/** `$self` and `$id` give an object, and all below it, a URI of its own. */
function baseOf(value: unknown, outerBase: string): string {
  const { $self, $id } = objectIn(value);
  const own = $self ?? $id;
  if (typeof own !== "string" || own.startsWith("#")) return outerBase;
  return URL.parse(own.replace(/#.*/s, ""), outerBase)?.href ?? outerBase;
}

export function placeBelow(place: ValueInFile, key: string | number): ValueInFile {
  const { value, path } = childOf(place, key);
  return { value, path, file: place.file, base: baseOf(value, place.base) };
}

export class Resolver {
  readonly root: ValueInFile;
  readonly #placesByUri = new Map<string, ValueInFile>();

  constructor(document: unknown, readonly files: FileSource) {
    this.root = this.#topOf({ name: "", url: files.rootUrl, value: document });
  }

  /** Where the $ref at a place leads, in one step. */
  targetOf(from: ValueInFile, budget: Budget = { hopsLeft: MAX_HOPS }): ValueInFile | Unresolved {
    const ref = refOf(from.value) as string;
    const [, address = "", fragment = ""] = ref.match(/^([^#]*)#?(.*)$/s) as string[];
    const resource = this.#resourceAt(address, from);
    if (resource instanceof Unresolved) return resource;
    const target = this.#within(resource, fragment, budget);
    if (!(target instanceof Unresolved) || address !== "") return target;
    // Authors often give a schema an $id, and still write its $refs from the top of the file.
    const top = this.#topOf(from.file);
    return top === resource ? target : this.#within(top, fragment, budget);
  }

  #resourceAt(address: string, from: ValueInFile): ValueInFile | Unresolved {
    const uri = address === "" ? from.base : URL.parse(address, from.base)?.href;
    const known = this.#placesByUri.get(uri ?? "");
    if (known) return known;
    const url = this.#localUrlOf(address, uri, from);
    if (!url) return new Unresolved("is not a URI");
    const file = url.href === this.files.rootUrl ? this.root.file : this.files.open(url);
    return file instanceof Unresolved ? file : this.#topOf(file);
  }

  /** Files are laid out on disk as they are where `$self` or `$id` says that they are published. */
  #localUrlOf(address: string, uri: string | undefined, from: ValueInFile): URL | null {
    const publishedFolder = URL.parse(".", this.root.base)?.href;
    if (publishedFolder && uri?.startsWith(publishedFolder)) {
      return URL.parse(`./${uri.slice(publishedFolder.length)}`, this.files.rootUrl);
    }
    return URL.parse(address, from.file.url);
  }

  #within(resource: ValueInFile, fragment: string, budget: Budget): ValueInFile | Unresolved {
    const nothing = new Unresolved("points at nothing");
    const keys = keysOfRef(`#${fragment}`);
    if (!keys) return this.#placesByUri.get(`${resource.base}#${unescape(fragment)}`) ?? nothing;
    let place = resource;
    for (const key of keys) {
      // A pointer may pass through a $ref, as when `components.schemas` is kept in another file.
      while (childOf(place, key).value === undefined && refOf(place.value) !== undefined) {
        const next = --budget.hopsLeft < 0 ? nothing : this.targetOf(place, budget);
        if (next instanceof Unresolved) return next;
        place = next;
      }
      place = placeBelow(place, key);
      if (place.value === undefined) return nothing;
    }
    return place.value === null ? nothing : place;
  }

  #topOf(file: SourceFile): ValueInFile {
    const known = this.#placesByUri.get(file.url);
    if (known) return known;
    const top = { file, value: file.value, path: [], base: baseOf(file.value, file.url) };
    this.#placesByUri.set(file.url, top);
    this.#noteIdentifiers(top);
    return top;
  }

  #noteIdentifiers(place: ValueInFile): void {
    const { $anchor, $dynamicAnchor } = objectIn(place.value);
    const anchors = [$anchor, $dynamicAnchor].filter((name) => typeof name === "string");
    for (const uri of [place.base, ...anchors.map((name) => `${place.base}#${name}`)]) {
      if (!this.#placesByUri.has(uri)) this.#placesByUri.set(uri, place);
    }
    for (const [keys] of partsOf(place.value)) this.#noteIdentifiers(keys.reduce(placeBelow, place));
  }
}
