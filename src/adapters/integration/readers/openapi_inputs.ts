import { type JsonObject, stringOf } from "../../../platform/json.ts";
import { isIdempotencyKey } from "../canonical/behaviour.ts";
import { typesOf } from "../canonical/composition.ts";
import { argumentNamesFor } from "../canonical/names.ts";
import type { SchemaConverter } from "../canonical/schema_converter.ts";
import { type Finding, finding } from "../document/findings.ts";
import { listIn, objectIn, textIn } from "../document/lenient_values.ts";
import { childOf, type Located, resolveRefs } from "../document/references.ts";
import { encodingOf, styleOf, swaggerStyleOf } from "./openapi_serialization.ts";

const MAX_PARAMETERS = 500;

/** The HTTP client sets these, not the agent. */
const TRANSPORT_HEADERS = ["accept", "content-type", "authorization"];

/** Those that an agent writes most easily come first. */
const PREFERRED_MEDIA_TYPES = [/^application\/json/, /json/, /form/, /./];

const SCALAR_TYPES: unknown[] = ["string", "number", "integer", "boolean", "null"];

/** One method of one path. `item` is the path's own object, which its methods share. */
export interface Endpoint {
  /** As it is sent. */
  method: string;
  /** The keys that lead from the path's object to the operation. */
  keys: string[];
  template: string;
  item: Located;
  operation: Located;
}

export interface Input {
  name: string;
  in: string;
  required: boolean;
  description?: string;
  schema: Located;
  /** The schema of each item, when the value is sent as a sequence such as JSON Lines. */
  itemSchema?: Located;
  media_type?: string;
  /** How the value is written, where that is not OpenAPI 3's default. */
  serialization?: JsonObject;
}

type Content = Pick<Input, "schema" | "itemSchema" | "media_type" | "serialization">;

function preferredOf(types: string[]): string | undefined {
  return PREFERRED_MEDIA_TYPES.flatMap((pattern) => types.filter((type) => pattern.test(type)))[0];
}

/** The schema of a parameter or a body, under its preferred media type if it lists any. */
function contentOf(root: Located, owner: Located, place: string, findings: Finding[]): Content {
  const fields = objectIn(owner.value);
  const content = childOf(owner, "content");
  const media_type = resolveRefs(root, content, findings) && preferredOf(Object.keys(objectIn(content.value)));
  if (media_type) {
    const media = resolveRefs(root, childOf(content, media_type), findings) ?? { ...content, value: {} };
    const serialization = encodingOf(objectIn(media.value));
    return { media_type, schema: childOf(media, "schema"), itemSchema: childOf(media, "itemSchema"), serialization };
  }
  // A Swagger 2.0 parameter is its own schema.
  if (!fields.schema && !fields.content) return { schema: owner, serialization: swaggerStyleOf(fields, place) };
  const types = typesOf(root, fields.schema);
  const isScalar = types.length > 0 && types.every((type) => SCALAR_TYPES.includes(type));
  return { schema: childOf(owner, "schema"), serialization: styleOf(fields, place, isScalar) };
}

function inputOf(root: Located, node: Located, name: string, place: string, findings: Finding[]): Input {
  const { required, description } = objectIn(node.value);
  return {
    name,
    in: place,
    required: required === true || place === "path",
    description: textIn(description),
    ...contentOf(root, node, place, findings),
  };
}

/** Two parameters with the same key are one: a header's case is free, and a request has one query string. */
export function parameterKey(place: string, name: string): string {
  if (place === "querystring") return place;
  return `${place} ${place === "header" ? name.toLowerCase() : name}`;
}

/** Swagger 2.0 gives the media type of a body or a form on the operation, or for the whole API. */
function withConsumedType(input: Input, root: Located, { operation }: Endpoint): Input {
  const consumes = listIn(objectIn(operation.value).consumes ?? objectIn(root.value).consumes).map(stringOf);
  if (input.in === "formData") return { ...input, media_type: consumes.find((type) => /form/.test(type)) };
  const media_type = preferredOf(consumes);
  return input.in === "body" && media_type !== "application/json" ? { ...input, media_type } : input;
}

function parametersOf(root: Located, { item, operation }: Endpoint, findings: Finding[]): Input[] {
  const inputs = new Map<string, Input>();
  for (const list of [childOf(item, "parameters"), childOf(operation, "parameters")]) {
    if (!resolveRefs(root, list, findings)) continue;
    const count = listIn(list.value).length;
    if (count > MAX_PARAMETERS) {
      findings.push(finding("SCHEMA_TOO_COMPLEX", list.path, `There are over ${MAX_PARAMETERS} parameters`));
    }
    for (let index = 0; index < Math.min(count, MAX_PARAMETERS); index++) {
      const node = resolveRefs(root, childOf(list, index), findings);
      if (!node) continue;
      const place = textIn(objectIn(node.value).in);
      const name = place === "body" ? "body" : textIn(objectIn(node.value).name);
      if (!name || !place) findings.push(finding("MALFORMED", node.path, "A parameter needs a name and an in"));
      else if (place !== "header" || !TRANSPORT_HEADERS.includes(name.toLowerCase())) {
        inputs.set(parameterKey(place, name), inputOf(root, node, name, place, findings));
      }
    }
  }
  return [...inputs.values()];
}

export function inputsOf(root: Located, endpoint: Endpoint, findings: Finding[]): Input[] {
  const inputs = parametersOf(root, endpoint, findings).map((input) => withConsumedType(input, root, endpoint));
  const { path } = endpoint.operation;
  if (["query", "querystring"].every((place) => inputs.some((input) => input.in === place))) {
    findings.push(finding("MALFORMED", path, "A querystring parameter cannot stand beside query parameters"));
  }
  for (const name of new Set(endpoint.template.match(/(?<=\{)[^{}]+(?=\})/g))) {
    if (inputs.some((input) => input.in === "path" && input.name === name)) continue;
    findings.push(finding("UNDECLARED_PARAMETER", path, `{${name}} is in the path and not among the parameters`));
    inputs.push({ name, in: "path", required: true, schema: { value: { type: "string" }, path } });
  }
  const body = resolveRefs(root, childOf(endpoint.operation, "requestBody"), findings);
  return body?.value ? [...inputs, inputOf(root, body, "body", "body", findings)] : inputs;
}

export interface HttpInput {
  input_schema: JsonObject;
  /** Where each of the tool's arguments goes in the HTTP request. */
  bindings: JsonObject[];
  idempotencyKey?: string;
}

/** The tool's input, with one argument for each of these inputs. */
export function toolInputOf(root: Located, given: Input[], converter: SchemaConverter, findings: Finding[]): HttpInput {
  const names = argumentNamesFor(given.map(({ name }) => name));
  const inputs = given.map((input, index) => ({ ...input, argument: names[index] as string }));
  const schemaOf = ({ schema, itemSchema }: Input): JsonObject => {
    const whole = converter.convert(root, schema, findings);
    if (itemSchema?.value === undefined) return whole;
    const sequence = { type: "array", items: converter.convert(root, itemSchema, findings) };
    return schema.value === undefined ? sequence : { ...sequence, allOf: [whole] };
  };
  const properties = inputs.map((input) => [
    input.argument,
    { ...schemaOf(input), ...(input.description && { description: input.description }) },
  ]);
  const required = inputs.filter((input) => input.required).map(({ argument }) => argument);
  return {
    input_schema: { type: "object", properties: Object.fromEntries(properties), required, additionalProperties: false },
    bindings: inputs.map(({ argument, name, in: place, media_type, serialization }) => ({
      argument,
      in: place,
      name,
      media_type,
      ...serialization,
    })),
    idempotencyKey: inputs.find(({ name, in: place }) => place !== "path" && isIdempotencyKey(name))?.argument,
  };
}
