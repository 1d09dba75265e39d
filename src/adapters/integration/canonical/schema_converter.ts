import { isObject, type JsonObject, jsonPointer } from "../../../platform/json.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { type Finding, finding, type Path } from "../document/findings.ts";
import { childOf, type Located, refOf, resolveRefs, targetOfRef } from "../document/references.ts";
import { objectIn } from "../document/lenient_values.ts";
import { readOnlyNamesOf, requiredNamesOf, typesOf } from "./composition.ts";
import {
  holdsSchemas,
  isComposed,
  isNullable,
  mapSchemas,
  orNull,
  PLAIN_KEYWORDS,
  toPlainJsonSchema,
} from "./keywords.ts";
import { isEnumOfAnotherType, withValuesAsType } from "./listed_values.ts";
import { claimName, slug } from "./names.ts";

const DEFS = "#/$defs/";

/** Validators compile by recursion, so an input past these would not compile everywhere. */
const MAX_REF_DEPTH = 48;
const MAX_DEFINITIONS_PER_INPUT = 1000;

/** Bounds the work of a small document that uses one large schema very many times. */
const MAX_KEYWORDS_READ = 1_000_000;

/** These describe the same object as the schema around them, so its read-only properties are theirs too. */
const SAME_OBJECT_KEYWORDS = ["allOf", "anyOf", "oneOf", "then", "else"];

interface Definition {
  root: Located;
  source: Located;
  /** The properties that it requires, and that the schema which includes it makes read-only. */
  readOnlyNames: string[];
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

/** A schema's own keywords, as they apply to a request. */
function keywordsOf(root: Located, node: Located, readOnlyNames: string[], findings: Finding[]): JsonObject {
  const types = typesOf(root, node.value);
  const typed = withValuesAsType(objectIn(node.value), types);
  if (isEnumOfAnotherType(typed, types)) {
    delete typed.enum;
    findings.push(
      finding("CONSTRAINT_DROPPED", [...node.path, "enum"], `None of these is of type ${types.join(", ")}`),
    );
  }
  const schema = toPlainJsonSchema(typed);
  if (Array.isArray(schema.required)) schema.required = schema.required.filter((name) => !readOnlyNames.includes(name));
  return schema;
}

/** Follows a chain of $refs that is known to end, as far as the first schema that says something of its own. */
function definitionBehind(root: Located, node: Located): Located {
  const target = targetOfRef(root, refOf(node.value) as string) as Located;
  const isOnlyRef = refOf(target.value) !== undefined && Object.keys(objectIn(target.value)).length === 1;
  return isOnlyRef ? definitionBehind(root, target) : target;
}

/** Those of an including schema's read-only properties that the included one would otherwise require. */
function liftedRequirements(root: Located, included: Located, readOnlyNames: string[]): string[] {
  if (readOnlyNames.length === 0) return [];
  const own = new Set(readOnlyNamesOf(root, included.value));
  const required = new Set(requiredNamesOf(root, included.value));
  return readOnlyNames.filter((name) => required.has(name) && !own.has(name)).sort();
}

/**
 * Turns the schemas of a description into JSON Schema that compiles. A $ref is never expanded: its target is shared.
 */
export class SchemaConverter {
  readonly #namesByPointer = new Map<string, string>();
  readonly #names = new Set<string>();
  readonly #definitions = new Map<string, Definition>();
  #keywordsRead = 0;

  /** `outerReadOnlyNames` come from the schemas that include this one. */
  convert(root: Located, node: Located, findings: Finding[], outerReadOnlyNames: string[] = []): JsonObject {
    const schema = this.#convertConstraints(root, node, findings, outerReadOnlyNames);
    const source = objectIn(node.value);
    return isComposed(source) && isNullable(source) ? orNull(schema) : schema;
  }

  #convertConstraints(root: Located, node: Located, findings: Finding[], outerReadOnlyNames: string[]): JsonObject {
    if (!isObject(node.value)) return node.value === false ? { not: {} } : {};
    const readOnlyNames = [...new Set([...outerReadOnlyNames, ...readOnlyNamesOf(root, node.value)])];
    const schema: JsonObject = {};
    for (const [keyword, value] of Object.entries(keywordsOf(root, node, readOnlyNames, findings))) {
      this.#countKeywords(1 + (Array.isArray(value) ? value.length : 0));
      if (value === undefined) continue;
      const isKnown = holdsSchemas(keyword) || Object.hasOwn(PLAIN_KEYWORDS, keyword);
      if (!isKnown) continue;
      const path = [...node.path, keyword];
      const inherited = SAME_OBJECT_KEYWORDS.includes(keyword) ? readOnlyNames : [];
      const converted = this.#convertKeyword(root, keyword, { value, path }, findings, inherited);
      if (converted !== undefined) schema[keyword] = converted;
      else findings.push(finding("CONSTRAINT_DROPPED", path, `This is not a valid ${keyword}`));
    }
    if (refOf(node.value) === undefined || !resolveRefs(root, node, findings)) return schema;
    return { ...schema, $ref: DEFS + this.#nameFor(root, definitionBehind(root, node), readOnlyNames) };
  }

  /** Undefined when a validator would not accept the keyword's value. */
  #convertKeyword(
    root: Located,
    keyword: string,
    { value, path }: Located,
    findings: Finding[],
    readOnlyNames: string[],
  ): unknown {
    if (!holdsSchemas(keyword)) return PLAIN_KEYWORDS[keyword]?.(value) ? value : undefined;
    return mapSchemas(keyword, value, (child, keys) => {
      return this.convert(root, { value: child, path: [...path, ...keys] }, findings, readOnlyNames);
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
    const { root, source, readOnlyNames } = definition;
    definition.converted ??= { schema: this.convert(root, source, findings, readOnlyNames), findings };
    return definition.converted;
  }

  /** A schema gets a second definition where the one that includes it lifts some of its requirements. */
  #nameFor(root: Located, source: Located, outerReadOnlyNames: string[]): string {
    const readOnlyNames = liftedRequirements(root, source, outerReadOnlyNames);
    const pointer = JSON.stringify([jsonPointer(source.path), readOnlyNames]);
    const knownName = this.#namesByPointer.get(pointer);
    if (knownName !== undefined) return knownName;
    const name = claimName(this.#names, slug(String(source.path.at(-1)), 100));
    this.#namesByPointer.set(pointer, name);
    this.#definitions.set(name, { root, source, readOnlyNames });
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
    const schema = this.#convertConstraints(root, target, findings, []);
    const describesObject = isObject(root.value) && (schema.type ?? "object") === "object";
    if (root.value !== undefined && !describesObject) {
      findings.push(finding("MALFORMED", root.path, "An input schema must describe an object"));
    }
    return { ...schema, type: "object" };
  }
}
