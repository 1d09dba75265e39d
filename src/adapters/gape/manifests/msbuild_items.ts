import { posix } from "node:path";
import { LimitError } from "./manifest.ts";
import type { MsbuildEvaluation, PlacedItem } from "./msbuild_evaluation.ts";
import { filesMatching, hasWildcard, matchesWildcard } from "./msbuild_wildcards.ts";
import { joinPath } from "./paths.ts";
import { substitute } from "./variables.ts";
import { allHold, type Verdict } from "./verdict.ts";
import type { XmlElement } from "./xml.ts";

/** Lists that include one another double with each line, and so do the values of undecided metadata. */
const MAX_ITEM_STEPS = 200_000;
const LOOKUPS_PER_STEP = 100;
const NO_METADATA = ["include", "exclude", "update", "remove", "condition", "label"];
const ITEM_LIST = /^@\(\s*([\w-]+)\s*\)$/;

/** One form that an item may have. Under a condition that only a build can decide, it has several. */
export interface Item {
  name: string;
  /** By name, in small letters. */
  metadata: ReadonlyMap<string, string>;
  /** It rests on such a condition. */
  isOpen: boolean;
}

/** The metadata that a snapshot records, and any other that some element reads. */
function metadataRead(placed: PlacedItem[]): Set<string> {
  const text = JSON.stringify(placed.map(({ element }) => element)).toLowerCase();
  return new Set(["version", "versionoverride", ...text.matchAll(/%\((?:\w+\.)?(\w+)/g).map(([, name = ""]) => name)]);
}

/** MSBuild's second pass: the items of one project, after each `Update` and `Remove`. Names ignore case. */
export class MsbuildItems {
  readonly #lists = new Map<string, Item[]>();
  readonly #places = new Map<string, string>();
  readonly #read: Set<string>;
  #steps = 0;

  /** Only the given types are evaluated, and the lists that they draw on. */
  constructor(readonly evaluation: MsbuildEvaluation, types: string[]) {
    const byType = Map.groupBy(evaluation.items, ({ element }) => element.name.toLowerCase());
    const needed = new Set(types.map((type) => type.toLowerCase()));
    for (const type of needed) {
      for (const { element: { attributes }, folder } of byType.get(type) ?? []) {
        const text = evaluation.properties.expand(Object.values(attributes).join(" "), folder).toLowerCase();
        for (const [, other = ""] of text.matchAll(/@\(\s*([\w-]+)/g)) needed.add(other);
      }
    }
    const isNeeded = ({ element }: PlacedItem): boolean => needed.has(element.name.toLowerCase());
    const items = evaluation.items.filter(isNeeded);
    this.#read = metadataRead([...items, ...evaluation.definitions.filter(isNeeded)]);
    for (const placed of items) this.#apply(placed);
  }

  of(type: string): Item[] {
    return this.#lists.get(type.toLowerCase()) ?? [];
  }

  #spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MAX_ITEM_STEPS) throw new LimitError(`Its items take over ${MAX_ITEM_STEPS} steps to evaluate`);
  }

  #holds({ element, folder, groupCondition, isCertain }: PlacedItem): Verdict {
    const conditions = [groupCondition, element.attributes.Condition];
    return allHold([isCertain || undefined, ...conditions.map((one) => this.evaluation.properties.holds(one, folder))]);
  }

  /** Expands `%(Name)` from the item itself. What is not known stays as written. */
  #withMetadata(text: string, type: string, { name, metadata }: Item): string {
    const file = posix.parse(name.replaceAll("\\", "/"));
    const builtIn = new Map([["identity", name], ["filename", file.name], ["extension", file.ext]]);
    return substitute(text, /%\((?:(\w+)\.)?(\w+)\)/g, ([, owner = type, key = ""]) => {
      if (owner.toLowerCase() !== type.toLowerCase()) return undefined;
      if (/^(?:FullPath|RootDir|\w*Directory|Re\w+Dir|\w+Time|DefiningProject\w+)$/i.test(key)) return undefined;
      return builtIn.get(key.toLowerCase()) ?? metadata.get(key.toLowerCase()) ?? "";
    });
  }

  /** The forms of an item once an element's metadata is set on it, attributes first. */
  #described(item: Item, { element, folder }: PlacedItem, verdict: Verdict): Item[] {
    const { properties } = this.evaluation;
    const attributes = Object.entries(element.attributes).filter(([name]) => !NO_METADATA.includes(name.toLowerCase()))
      .map(([name, text = ""]): XmlElement => ({ name, text, attributes: {}, children: [] }));
    let forms = [item];
    for (const { name, text, attributes: { Condition: condition = "" } } of [...attributes, ...element.children]) {
      if (!this.#read.has(name.toLowerCase())) continue;
      this.#spend(forms.length);
      forms = forms.flatMap((form) => {
        const holds = allHold([verdict, properties.holds(this.#withMetadata(condition, element.name, form), folder)]);
        const value = properties.expand(this.#withMetadata(text, element.name, form), folder);
        if (holds === false || value === form.metadata.get(name.toLowerCase())) return [form];
        const changed = { ...form, metadata: new Map(form.metadata).set(name.toLowerCase(), value) };
        return holds ? [changed] : [form, changed].map((one) => ({ ...one, isOpen: true }));
      });
    }
    return forms;
  }

  /** The entries of a list, with each `@(Type)` written out. What cannot be is noted, and left out. */
  #entriesOf(list: string | undefined, folder: string): Item[] {
    const { properties, source } = this.evaluation;
    return properties.expand(list ?? "", folder).split(";").map((one) => one.trim()).filter(Boolean).flatMap((name) => {
      if (!name.includes("@(")) return [{ name, metadata: new Map(), isOpen: false }];
      const items = this.#lists.get(ITEM_LIST.exec(name)?.[1]?.toLowerCase() ?? "");
      if (!items) source.unresolved.add(`the items ${name}`);
      this.#spend(items?.length ?? 0);
      return items ?? [];
    });
  }

  /** Where a name leads as a path, from the root and in small letters. */
  #placeOf(name: string): string {
    const { properties, source: { folder } } = this.evaluation;
    const place = this.#places.get(name) ?? joinPath(folder, properties.fromProject(name, folder)).toLowerCase();
    this.#places.set(name, place);
    return place;
  }

  /** Whether an `Exclude`, `Update` or `Remove` names an item. Paths are compared by where they lead. */
  #matcherOf(list: string | undefined, folder: string): (item: Item) => Verdict {
    const { source } = this.evaluation;
    const entries = this.#entriesOf(list, folder).map((entry) => ({ ...entry, place: this.#placeOf(entry.name) }));
    for (const { name } of entries) if (name.includes("$(")) source.unresolved.add(`the items ${name}`);
    const byPlace = Map.groupBy(entries, ({ place }) => place);
    const patterns = entries.filter(({ name }) => hasWildcard(name));
    return ({ name }) => {
      if (entries.length === 0) return false;
      const place = this.#placeOf(name);
      this.#spend(patterns.length);
      const matching = patterns.filter((one) => matchesWildcard(one.place, place))
        .concat(byPlace.get(place) ?? []);
      return matching.length > 0 && (matching.some(({ isOpen }) => !isOpen) || undefined);
    };
  }

  #included(placed: PlacedItem): Item[] {
    const { properties, source, definitions } = this.evaluation;
    const { element: { name: type, attributes }, folder } = placed;
    const isExcluded = this.#matcherOf(attributes.Exclude, folder);
    const entries = this.#entriesOf(attributes.Include, folder).flatMap((entry) =>
      hasWildcard(entry.name)
        ? filesMatching(properties.fromProject(entry.name, source.folder), source).map((name) => ({ ...entry, name }))
        : [entry]
    );
    this.#spend(entries.length);
    const ownDefinitions = definitions.filter(({ element }) => element.name.toLowerCase() === type.toLowerCase());
    return entries.flatMap((entry) => {
      const excluded = isExcluded(entry);
      if (excluded) return [];
      let forms: Item[] = [{ name: entry.name, metadata: new Map(), isOpen: entry.isOpen || excluded === undefined }];
      for (const one of ownDefinitions) forms = forms.flatMap((form) => this.#described(form, one, this.#holds(one)));
      return forms.flatMap((form) =>
        this.#described({ ...form, metadata: new Map([...form.metadata, ...entry.metadata]) }, placed, true)
      );
    });
  }

  #apply(placed: PlacedItem): void {
    const { element: { name, attributes }, folder } = placed;
    const type = name.toLowerCase();
    const items = this.of(type);
    this.#lists.set(type, items);
    const verdict = this.#holds(placed);
    if (verdict === false) return;
    if (attributes.Include !== undefined) {
      for (const item of this.#included(placed)) items.push(verdict ? item : { ...item, isOpen: true });
      return;
    }
    this.#spend(items.length / LOOKUPS_PER_STEP);
    const isNamed = this.#matcherOf(attributes.Update ?? attributes.Remove, folder);
    this.#lists.set(
      type,
      items.flatMap((item) => {
        const named = isNamed(item);
        // With this, a Remove compares metadata instead of names.
        const applies = attributes.MatchOnMetadata ? undefined : allHold([verdict, named]);
        if (applies === false) return [item];
        if (attributes.Update !== undefined) return this.#described(item, placed, applies);
        return applies ? [] : [{ ...item, isOpen: true }];
      }),
    );
  }
}
