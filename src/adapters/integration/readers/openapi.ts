import type { JsonObject } from "../../../platform/json.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { behaviourOf } from "../canonical/behaviour.ts";
import type { AuthScheme, Effect, FoundInterface, FoundOperation } from "../canonical/form.ts";
import { type Finding, finding } from "../document/findings.ts";
import { listIn, objectIn, textIn } from "../document/lenient_values.ts";
import { childOf, type Located, resolveRefs } from "../document/references.ts";
import type { SchemaConverter } from "../canonical/schema_converter.ts";
import { type Endpoint, readInput } from "./openapi_inputs.ts";

const UNENCRYPTED_REMOTE_URL = /^http:\/\/(?!localhost\b|127\.|\[::1])/;

/** What RFC 9110 says of each method. */
const METHODS: Record<string, { effect: Effect; idempotent?: true }> = {
  get: { effect: "read" },
  head: { effect: "read" },
  options: { effect: "read" },
  trace: { effect: "read" },
  put: { effect: "write", idempotent: true },
  post: { effect: "write" },
  patch: { effect: "write" },
  delete: { effect: "destructive", idempotent: true },
};

export function versionOf(document: JsonObject): string {
  const version = textIn(document.openapi ?? document.swagger)?.replace(/^\d$/, "$&.0");
  if (version && /^(2\.0|3\.[01])(\.|$)/.test(version)) return version;
  throw new Refusal("INVALID_INPUT", "The description must say swagger: 2.0, or openapi: 3.0.x or 3.1.x");
}

function endpointsAt(template: string, item: Located, findings: Finding[]): Endpoint[] {
  for (const key of Object.keys(objectIn(item.value))) {
    const isMiscasedMethod = !Object.hasOwn(METHODS, key) && Object.hasOwn(METHODS, key.toLowerCase());
    if (!isMiscasedMethod) continue;
    findings.push(finding("MALFORMED", [...item.path, key], `Write the method ${key} in lower case`));
  }
  const endpoints = Object.keys(METHODS).map((method) => ({
    method,
    template,
    item,
    operation: childOf(item, method),
  }));
  return endpoints.filter(({ operation }) => operation.value);
}

export function endpointsOf(root: Located, findings: Finding[]): Endpoint[] {
  const paths = childOf(root, "paths");
  const templates = Object.keys(objectIn(paths.value)).filter((key) => !key.startsWith("x-")).sort();
  return templates.flatMap((template) => {
    const item = resolveRefs(root, childOf(paths, template), findings);
    return item ? endpointsAt(template, item, findings) : [];
  });
}

export function namesOf({ method, template, operation }: Endpoint): Omit<FoundOperation, "read"> {
  return {
    declaredId: textIn(objectIn(operation.value).operationId),
    label: `${method.toUpperCase()} ${template}`,
    path: operation.path,
  };
}

function authSchemesOf(root: Located, findings: Finding[]): AuthScheme[] {
  const schemes = objectIn(root.value).swagger
    ? childOf(root, "securityDefinitions")
    : childOf(childOf(root, "components"), "securitySchemes");
  return Object.keys(objectIn(schemes.value)).map((name) => {
    const scheme = objectIn(resolveRefs(root, childOf(schemes, name), findings)?.value);
    const type = textIn(scheme.type === "http" ? scheme.scheme : scheme.type) ?? "unknown";
    return {
      name,
      type: scheme.type === "http" ? type.toLowerCase() : type,
      in: textIn(scheme.in),
      parameter: textIn(scheme.name),
    };
  });
}

/** OpenAPI 3 lists `servers`. Swagger 2.0 gives a `host`, with its `schemes` and `basePath`. */
function serversOf({ servers, host, schemes, basePath }: JsonObject): string[] {
  if (!textIn(host)) return listIn(servers).flatMap((server) => textIn(objectIn(server).url) ?? []);
  const urlSchemes = listIn(schemes).length > 0 ? listIn(schemes) : ["https"];
  return urlSchemes.map((scheme) => `${textIn(scheme)}://${host}${textIn(basePath) ?? ""}`);
}

/** An operation or its path may be served from another host, as uploads often are. */
function ownServersOf({ operation, item }: Endpoint): string[] | undefined {
  const nearestFirst = [operation, item].map(({ value }) => serversOf(objectIn(value)));
  return nearestFirst.find((urls) => urls.length > 0);
}

function descriptionOf({ summary, description, deprecated }: JsonObject): string {
  const paragraphs = [...new Set([textIn(summary), textIn(description)])].filter(Boolean);
  if (deprecated === true) paragraphs.unshift("Deprecated.");
  return paragraphs.join("\n\n");
}

/** `delete` for `/users/delete/{id}`. */
function lastFixedSegment(template: string): string {
  return template.replace(/\{[^{}]*\}/g, "").split("/").findLast(Boolean) ?? "";
}

function operationOf(root: Located, endpoint: Endpoint, converter: SchemaConverter): FoundOperation {
  const { method, template, operation: { value, path } } = endpoint;
  const { security } = objectIn(value);
  const { effect, idempotent } = METHODS[method] as typeof METHODS[string];
  const names = namesOf(endpoint);
  const servers = ownServersOf(endpoint);
  return {
    ...names,
    read(findings) {
      const { input_schema, bindings, idempotencyKey } = readInput(root, endpoint, converter, findings);
      const name = names.declaredId ?? lastFixedSegment(template);
      const idempotentBecause = idempotent && `${method.toUpperCase()} is idempotent by the rules of HTTP.`;
      return {
        description: descriptionOf(objectIn(value)),
        invocation: { method: method.toUpperCase(), path: template, servers, bindings },
        input_schema,
        auth: listIn(security ?? objectIn(root.value).security).map((schemes) => Object.keys(objectIn(schemes))),
        ...behaviourOf({ name, effect, idempotentBecause, idempotencyKey }, path, findings),
      };
    },
  };
}

export function readOpenApi(root: Located, converter: SchemaConverter): FoundInterface {
  const document = objectIn(root.value);
  const version = versionOf(document);
  const servers = serversOf(document);
  const serversPath = [...root.path, document.host ? "schemes" : "servers"];
  const insecureServers = servers.filter((url) => UNENCRYPTED_REMOTE_URL.test(url));
  const findings = insecureServers.map((url) => finding("INSECURE_SERVER", serversPath, `${url} is not encrypted`));
  return {
    shape: { type: "openapi", version, title: textIn(objectIn(document.info).title), servers },
    auth_schemes: authSchemesOf(root, findings),
    operations: endpointsOf(root, findings).map((endpoint) => operationOf(root, endpoint, converter)),
    findings,
  };
}
