import type { JsonObject } from "../../../platform/json.ts";
import { isIdempotencyKey } from "../canonical/behaviour.ts";
import { claimName } from "../canonical/names.ts";
import type { SchemaConverter } from "../canonical/schema_converter.ts";
import { type Finding, finding } from "../document/findings.ts";
import { listIn, objectIn, textIn } from "../document/lenient_values.ts";
import { childOf, type Located, resolveRefs } from "../document/references.ts";

const MAX_PARAMETERS = 500;

/** The HTTP client sets these, not the agent. */
const TRANSPORT_HEADERS = ["accept", "content-type", "authorization"];

/** Those that an agent writes most easily come first. */
const PREFERRED_MEDIA_TYPES = [/^application\/json/, /json/, /form/, /./];

/** One method of one path. `item` is the path's own object, which its methods share. */
export interface Endpoint {
  method: string;
  template: string;
  item: Located;
  operation: Located;
}

interface Input {
  name: string;
  in: string;
  required: boolean;
  description?: string;
  schema: Located;
  media_type?: string;
}

/** The schema of a parameter or a body, under its preferred media type if it lists any. */
function contentOf(owner: Located): Pick<Input, "schema" | "media_type"> {
  const content = childOf(owner, "content");
  const types = Object.keys(objectIn(content.value));
  const [media_type] = PREFERRED_MEDIA_TYPES.flatMap((pattern) => types.filter((type) => pattern.test(type)));
  const schemaOwner = media_type ? childOf(content, media_type) : owner;
  return { media_type, schema: childOf(schemaOwner, "schema") };
}

function inputOf(node: Located, name: string, place: string): Input {
  const { required, description, schema, content } = objectIn(node.value);
  return {
    name,
    in: place,
    required: required === true || place === "path",
    description: textIn(description),
    // A Swagger 2.0 parameter is its own schema.
    ...(schema || content ? contentOf(node) : { schema: node }),
  };
}

function parametersOf(root: Located, { item, operation }: Endpoint, findings: Finding[]): Input[] {
  const inputs = new Map<string, Input>();
  for (const list of [childOf(item, "parameters"), childOf(operation, "parameters")]) {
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
        inputs.set(`${place} ${name}`, inputOf(node, name, place));
      }
    }
  }
  return [...inputs.values()];
}

function inputsOf(root: Located, endpoint: Endpoint, findings: Finding[]): Input[] {
  const inputs = parametersOf(root, endpoint, findings);
  const { path } = endpoint.operation;
  for (const name of new Set(endpoint.template.match(/(?<=\{)[^{}]+(?=\})/g))) {
    if (inputs.some((input) => input.in === "path" && input.name === name)) continue;
    findings.push(finding("UNDECLARED_PARAMETER", path, `{${name}} is in the path and not among the parameters`));
    inputs.push({ name, in: "path", required: true, schema: { value: { type: "string" }, path } });
  }
  const body = resolveRefs(root, childOf(endpoint.operation, "requestBody"), findings);
  return body?.value ? [...inputs, inputOf(body, "body", "body")] : inputs;
}

export interface HttpInput {
  input_schema: JsonObject;
  /** Where each of the tool's arguments goes in the HTTP request. */
  bindings: JsonObject[];
  idempotencyKey?: string;
}

export function readInput(
  root: Located,
  endpoint: Endpoint,
  converter: SchemaConverter,
  findings: Finding[],
): HttpInput {
  const taken = new Set<string>();
  const inputs = inputsOf(root, endpoint, findings).map((input) => ({
    ...input,
    argument: claimName(taken, input.name),
  }));
  const properties = inputs.map(({ argument, schema, description }) => [
    argument,
    { ...converter.convert(root, schema, findings), ...(description && { description }) },
  ]);
  const required = inputs.filter((input) => input.required).map(({ argument }) => argument);
  return {
    input_schema: { type: "object", properties: Object.fromEntries(properties), required, additionalProperties: false },
    bindings: inputs.map(({ argument, name, in: place, media_type }) => ({ argument, in: place, name, media_type })),
    idempotencyKey: inputs.find(({ name, in: place }) => place !== "path" && isIdempotencyKey(name))?.argument,
  };
}
