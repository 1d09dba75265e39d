import { isObject, type JsonObject, jsonPointer } from "../../../platform/json.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { type Finding, finding, type Path } from "../document/findings.ts";
import { holdsSchemas, mapSchemas, modernised, PLAIN_KEYWORDS } from "./keywords.ts";
import { claimName, slug } from "../document/lenient_values.ts";
import { childOf, type Located, refOf, resolve } from "../document/references.ts";

const DEFS = "#/$defs/";

/** Validators compile by recursion, so an input past these would not compile everywhere. */
const MAX_REF_DEPTH = 48;
const MAX_DEFINITIONS_PER_INPUT = 1000;

/** Bounds the work of a small document that uses one large schema very many times. */
const MAX_KEYWORDS_READ = 1_000_000;

interface Definition {
  root: Located;
  source: Located;
  converted?: { schema: JsonObject; findings: Finding[] };
}

export function definitionNameOf(schema: JsonObject): string | undefined {
  return refOf(schema)?.slice(DEFS.length);
}

/** A converted schema with each schema directly inside it replaced. */
export function mapChildren(schema: JsonObject, change: (child: JsonObject) => JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => [
      keyword,
      holdsSchemas(keyword) ? mapSchemas(keyword, value, (child) => change(child as JsonObject)) : value,
    ]),
  );
}

/** Turns the schemas of a description into JSON Schema that compiles. A $ref is never expanded: its target is shared. */
export class Schemas {
  readonly #namesByPointer = new Map<string, string>();
  readonly #names = new Set<string>();
  readonly #definitions = new Map<string, Definition>();
  #keywordsRead = 0;

  convert(root: Located, node: Located, findings: Finding[]): JsonObject {
    if (!isObject(node.value)) return node.value === false ? { not: {} } : {};
    const schema: JsonObject = {};
    for (const [keyword, value] of Object.entries(modernised(node.value))) {
      this.#count(1 + (Array.isArray(value) ? value.length : 0));
      if (value === undefined) continue;
      const path = [...node.path, keyword];
      if (holdsSchemas(keyword)) {
        schema[keyword] = mapSchemas(
          keyword,
          value,
          (value, keys) => this.convert(root, { value, path: [...path, ...keys] }, findings),
        );
      } else if (Object.hasOwn(PLAIN_KEYWORDS, keyword)) {
        schema[keyword] = PLAIN_KEYWORDS[keyword]?.(value) ? value : undefined;
      } else continue;
      if (schema[keyword] !== undefined) continue;
      delete schema[keyword];
      findings.push(finding("CONSTRAINT_DROPPED", path, `This is not a valid ${keyword}`));
    }
    const target = refOf(node.value) !== undefined && resolve(root, node, findings);
    return target ? { ...schema, $ref: DEFS + this.#nameFor(root, target) } : schema;
  }

  /** The definitions that a converted schema needs, converting those that are new. */
  closure(input: JsonObject, path: Path, findings: Finding[]): Record<string, JsonObject> {
    const needed = new Map<string, JsonObject>();
    let tooComplex = false;
    const visit = (schema: JsonObject, depth: number): JsonObject => {
      this.#count(1);
      const name = definitionNameOf(schema);
      if (name !== undefined && !needed.has(name)) {
        tooComplex ||= depth >= MAX_REF_DEPTH || needed.size >= MAX_DEFINITIONS_PER_INPUT;
        if (tooComplex) return schema;
        const converted = this.#converted(name);
        needed.set(name, converted.schema);
        for (const one of converted.findings) findings.push(one);
        visit(converted.schema, depth + 1);
      }
      return mapChildren(schema, (child) => visit(child, depth));
    };
    visit(input, 0);
    const limits = `over ${MAX_DEFINITIONS_PER_INPUT} schemas, or nests $refs over ${MAX_REF_DEPTH} deep`;
    if (tooComplex) findings.push(finding("SCHEMA_TOO_COMPLEX", path, `This operation's input uses ${limits}`));
    return Object.fromEntries(needed);
  }

  #converted(name: string): NonNullable<Definition["converted"]> {
    const definition = this.#definitions.get(name) as Definition;
    const findings: Finding[] = [];
    return definition.converted ??= { schema: this.convert(definition.root, definition.source, findings), findings };
  }

  #nameFor(root: Located, source: Located): string {
    const pointer = jsonPointer(source.path);
    let name = this.#namesByPointer.get(pointer);
    if (name === undefined) {
      this.#namesByPointer.set(pointer, name = claimName(this.#names, slug(String(source.path.at(-1)), 100)));
      this.#definitions.set(name, { root, source });
    }
    return name;
  }

  #count(keywords: number): void {
    if ((this.#keywordsRead += keywords) <= MAX_KEYWORDS_READ) return;
    throw new Refusal(
      "INVALID_INPUT",
      `The operations' inputs add up to over ${MAX_KEYWORDS_READ} keywords; narrow them with allow`,
    );
  }

  /** The input of an MCP tool or a command: a document of its own, which must describe an object. */
  convertInput(owner: Located, key: string, findings: Finding[]): JsonObject {
    const root = childOf(owner, key);
    const schema = this.convert(root, resolve(root, root, findings) ?? { ...root, value: {} }, findings);
    if (root.value !== undefined && (!isObject(root.value) || (schema.type ?? "object") !== "object")) {
      findings.push(finding("MALFORMED", root.path, "An input schema must describe an object"));
    }
    return { ...schema, type: "object" };
  }
}
