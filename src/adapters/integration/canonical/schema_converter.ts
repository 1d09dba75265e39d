import { isObject, type JsonObject, jsonPointer } from "../../../platform/json.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { type Finding, finding, type Path } from "../document/findings.ts";
import { childOf, type Located, refOf, resolveRefs } from "../document/references.ts";
import { holdsSchemas, mapSchemas, PLAIN_KEYWORDS, toPlainJsonSchema } from "./keywords.ts";
import { claimName, slug } from "./names.ts";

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

/**
 * Turns the schemas of a description into JSON Schema that compiles. A $ref is never expanded: its target is shared.
 */
export class SchemaConverter {
  readonly #namesByPointer = new Map<string, string>();
  readonly #names = new Set<string>();
  readonly #definitions = new Map<string, Definition>();
  #keywordsRead = 0;

  convert(root: Located, node: Located, findings: Finding[]): JsonObject {
    if (!isObject(node.value)) return node.value === false ? { not: {} } : {};
    const schema: JsonObject = {};
    for (const [keyword, value] of Object.entries(toPlainJsonSchema(node.value))) {
      this.#countKeywords(1 + (Array.isArray(value) ? value.length : 0));
      if (value === undefined) continue;
      const isKnown = holdsSchemas(keyword) || Object.hasOwn(PLAIN_KEYWORDS, keyword);
      if (!isKnown) continue;
      const path = [...node.path, keyword];
      const converted = this.#convertKeyword(root, keyword, { value, path }, findings);
      if (converted !== undefined) schema[keyword] = converted;
      else findings.push(finding("CONSTRAINT_DROPPED", path, `This is not a valid ${keyword}`));
    }
    if (refOf(node.value) === undefined) return schema;
    const target = resolveRefs(root, node, findings);
    if (target) schema.$ref = DEFS + this.#nameFor(root, target);
    return schema;
  }

  /** Undefined when a validator would not accept the keyword's value. */
  #convertKeyword(root: Located, keyword: string, { value, path }: Located, findings: Finding[]): unknown {
    if (!holdsSchemas(keyword)) return PLAIN_KEYWORDS[keyword]?.(value) ? value : undefined;
    return mapSchemas(keyword, value, (child, keys) => {
      return this.convert(root, { value: child, path: [...path, ...keys] }, findings);
    });
  }

  /** The definitions that a converted schema needs, converting those that are new. */
  definitionsNeededBy(input: JsonObject, path: Path, findings: Finding[]): Record<string, JsonObject> {
    const needed = new Map<string, JsonObject>();
    let tooComplex = false;
    const visit = (schema: JsonObject, depth: number): JsonObject => {
      this.#countKeywords(1);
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
    definition.converted ??= { schema: this.convert(definition.root, definition.source, findings), findings };
    return definition.converted;
  }

  #nameFor(root: Located, source: Located): string {
    const pointer = jsonPointer(source.path);
    const knownName = this.#namesByPointer.get(pointer);
    if (knownName !== undefined) return knownName;
    const name = claimName(this.#names, slug(String(source.path.at(-1)), 100));
    this.#namesByPointer.set(pointer, name);
    this.#definitions.set(name, { root, source });
    return name;
  }

  #countKeywords(keywords: number): void {
    this.#keywordsRead += keywords;
    if (this.#keywordsRead <= MAX_KEYWORDS_READ) return;
    throw new Refusal(
      "INVALID_INPUT",
      `The operations' inputs add up to over ${MAX_KEYWORDS_READ} keywords; narrow them with allow`,
    );
  }

  /** The input of an MCP tool or a command: a document of its own, which must describe an object. */
  convertInput(owner: Located, key: string, findings: Finding[]): JsonObject {
    const root = childOf(owner, key);
    const target = resolveRefs(root, root, findings) ?? { ...root, value: {} };
    const schema = this.convert(root, target, findings);
    const describesObject = isObject(root.value) && (schema.type ?? "object") === "object";
    if (root.value !== undefined && !describesObject) {
      findings.push(finding("MALFORMED", root.path, "An input schema must describe an object"));
    }
    return { ...schema, type: "object" };
  }
}
