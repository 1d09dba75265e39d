import { isAlias, isMap, isNode, isScalar, isSeq, type Node, type YAMLMap } from "yaml";
import { isObject, stringOf } from "../../../platform/json.ts";
import { decodeText } from "../../../platform/text.ts";
import { parseYamlDocument, parseYamlDocuments, yamlError } from "../../../platform/yaml.ts";
import { LimitError } from "./manifest.ts";

/** The most that a file may hold once its aliases are written out. A long text counts as several values. */
const MAX_VALUES = 1_000_000;
const CHARACTERS_PER_VALUE = 64;

/** Where Compose's `!reset` and `!override` discard an earlier value: the whole of it, or below some of its keys. */
export type Cleared = true | Map<string, Cleared>;

export interface YamlValue {
  value: unknown;
  cleared?: Cleared;
  /** It is tagged `!reset`, so it has no value of its own. */
  isReset?: boolean;
}

/**
 * Turns nodes into values. The library's own way limits the uses of an anchor, which refuses ordinary files. This limits
 * the size that they stand for. An alias shares its anchor's value, so a bomb is measured without being built.
 */
class YamlValues {
  readonly #anchors = new Map<string, YamlValue & { size: number }>();
  #size = 0;

  constructor(readonly text: string) {}

  #error(node: unknown, problem: string): SyntaxError {
    return yamlError(this.text, (isNode(node) && node.range?.[0]) || 0, problem);
  }

  #grow(size: number): void {
    this.#size += size;
    if (this.#size > MAX_VALUES) throw new LimitError(`Its aliases expand to over ${MAX_VALUES} values`);
  }

  #table({ items }: YAMLMap): YamlValue {
    const entries = new Map<string, unknown>();
    const cleared = new Map<string, Cleared>();
    const written = new Set<string>();
    for (const { key, value: node } of items) {
      const name = stringOf(this.of(key).value);
      const child = this.of(node);
      if (isScalar(key) && key.type === "PLAIN" && key.source === "<<") {
        for (const table of [child.value].flat()) {
          if (!isObject(table)) throw this.#error(key, "Only maps can be merged");
          for (const [name, value] of Object.entries(table)) if (!entries.has(name)) entries.set(name, value);
        }
        if (child.cleared instanceof Map) child.cleared.forEach((below, name) => cleared.set(name, below));
        continue;
      }
      if (isScalar(key) && written.has(name)) throw this.#error(key, "Map keys must be unique");
      written.add(name);
      if (child.cleared) cleared.set(name, child.cleared);
      if (!child.isReset) entries.set(name, child.value);
    }
    return { value: Object.fromEntries(entries), cleared: cleared.size > 0 ? cleared : undefined };
  }

  #untagged(node: Node): YamlValue {
    if (isMap(node)) return this.#table(node);
    if (!isSeq(node)) return { value: isScalar(node) ? node.value : null };
    return { value: node.items.map((item) => this.of(item)).filter((one) => !one.isReset).map((one) => one.value) };
  }

  of(node: unknown): YamlValue {
    if (!isNode(node)) return { value: null };
    if (isAlias(node)) {
      const anchored = this.#anchors.get(node.source);
      if (!anchored) throw this.#error(node, "An alias must follow its anchor");
      this.#grow(anchored.size);
      return anchored;
    }
    const sizeBefore = this.#size;
    this.#grow(1 + Math.floor((isScalar(node) ? node.source?.length ?? 0 : 0) / CHARACTERS_PER_VALUE));
    const result = this.#untagged(node);
    result.isReset = node.tag === "!reset";
    if (result.isReset || node.tag === "!override") result.cleared = true;
    if (node.anchor) this.#anchors.set(node.anchor, { ...result, size: this.#size - sizeBefore });
    return result;
  }
}

/** In YAML a carriage return alone ends a line too, which the library does not know. */
function textOf(bytes: Uint8Array): string {
  return decodeText(bytes).replace(/\r(?!\n)/g, "\n");
}

function parseOneDocument(bytes: Uint8Array, schema?: "failsafe"): unknown {
  const text = textOf(bytes);
  return new YamlValues(text).of(parseYamlDocument(text, schema).contents).value;
}

export function parseYaml(bytes: Uint8Array): unknown {
  return parseOneDocument(bytes);
}

/** Every value stays text, or version 1.10 would become 1.1. */
export function parseYamlAsText(bytes: Uint8Array): unknown {
  return parseOneDocument(bytes, "failsafe");
}

/** Each document of a file. As in Compose, one may use the anchors of those before it. */
export function parseYamlStream(bytes: Uint8Array): YamlValue[] {
  const text = textOf(bytes);
  const values = new YamlValues(text);
  return parseYamlDocuments(text).map(({ contents }) => values.of(contents));
}
