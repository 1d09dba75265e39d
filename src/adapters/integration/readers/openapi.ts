import type { JsonObject } from "../../../platform/json.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { behaviourOf } from "../canonical/behaviour.ts";
import type { AuthScheme, Effect, FoundInterface, FoundOperation } from "../canonical/form.ts";
import { type Finding, finding } from "../document/findings.ts";
import { listIn, objectIn, textIn } from "../document/lenient_values.ts";
import { childOf, type Located, resolve } from "../document/references.ts";
import type { Schemas } from "../canonical/schema_converter.ts";
import { type Endpoint, readInput } from "./openapi_inputs.ts";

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

export function endpointsOf(root: Located, findings: Finding[]): Endpoint[] {
  const paths = childOf(root, "paths");
  return Object.keys(objectIn(paths.value)).filter((template) => !template.startsWith("x-")).sort().flatMap(
    (template) => {
      const item = resolve(root, childOf(paths, template), findings);
      if (!item) return [];
      for (const key of Object.keys(objectIn(item.value))) {
        if (Object.hasOwn(METHODS, key) || !Object.hasOwn(METHODS, key.toLowerCase())) continue;
        findings.push(finding("MALFORMED", [...item.path, key], `Write the method ${key} in lower case`));
      }
      return Object.keys(METHODS).map((method) => ({ method, template, item, operation: childOf(item, method) }))
        .filter(({ operation }) => operation.value);
    },
  );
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
    const scheme = objectIn(resolve(root, childOf(schemes, name), findings)?.value);
    const type = textIn(scheme.type === "http" ? scheme.scheme : scheme.type) ?? "unknown";
    return {
      name,
      type: scheme.type === "http" ? type.toLowerCase() : type,
      in: textIn(scheme.in),
      parameter: textIn(scheme.name),
    };
  });
}

function serversOf({ servers, host, schemes, basePath }: JsonObject): string[] {
  if (!textIn(host)) return listIn(servers).flatMap((server) => textIn(objectIn(server).url) ?? []);
  return (listIn(schemes).length > 0 ? listIn(schemes) : ["https"]).map((scheme) =>
    `${textIn(scheme)}://${host}${textIn(basePath) ?? ""}`
  );
}

function operationOf(root: Located, endpoint: Endpoint, schemas: Schemas): FoundOperation {
  const { method, template, operation: { value, path } } = endpoint;
  const { summary, description, security, deprecated } = objectIn(value);
  const { effect, idempotent } = METHODS[method] as typeof METHODS[string];
  const names = namesOf(endpoint);
  // An operation or its path may be served from another host, as uploads often are.
  const servers = [value, endpoint.item.value].map((owner) => serversOf(objectIn(owner))).find((urls) =>
    urls.length > 0
  );
  return {
    ...names,
    read(findings) {
      const { input_schema, bindings, idempotencyKey } = readInput(root, endpoint, schemas, findings);
      const name = names.declaredId ?? template.replace(/\{[^{}]*\}/g, "").split("/").findLast(Boolean) ?? "";
      const idempotentBecause = idempotent && `${method.toUpperCase()} is idempotent by the rules of HTTP.`;
      return {
        description: [deprecated === true && "Deprecated.", ...new Set([textIn(summary), textIn(description)])].filter(
          Boolean,
        ).join("\n\n"),
        invocation: { method: method.toUpperCase(), path: template, servers, bindings },
        input_schema,
        auth: listIn(security ?? objectIn(root.value).security).map((schemes) => Object.keys(objectIn(schemes))),
        ...behaviourOf({ name, effect, idempotentBecause, idempotencyKey }, path, findings),
      };
    },
  };
}

export function readOpenApi(root: Located, schemas: Schemas): FoundInterface {
  const document = objectIn(root.value);
  const [version, servers] = [versionOf(document), serversOf(document)];
  const findings = servers.filter((url) => /^http:\/\/(?!localhost\b|127\.|\[::1])/.test(url))
    .map((url) =>
      finding("INSECURE_SERVER", [...root.path, document.host ? "schemes" : "servers"], `${url} is not encrypted`)
    );
  return {
    shape: { type: "openapi", version, title: textIn(objectIn(document.info).title), servers },
    auth_schemes: authSchemesOf(root, findings),
    operations: endpointsOf(root, findings).map((endpoint) => operationOf(root, endpoint, schemas)),
    findings,
  };
}
