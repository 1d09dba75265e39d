import type { JsonObject } from "../../../platform/json.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { actionInPath, behaviourOf } from "../canonical/behaviour.ts";
import type { FoundInterface, FoundOperation } from "../canonical/form.ts";
import { type Finding, finding } from "../document/findings.ts";
import { listIn, objectIn, textIn } from "../document/lenient_values.ts";
import { childOf, type Located, resolveRefs } from "../document/references.ts";
import type { SchemaConverter } from "../canonical/schema_converter.ts";
import { ASSIGNED_ID } from "../document/structure.ts";
import { asUnusedBadRef, UnresolvedRefs } from "../document/unresolved_refs.ts";
import { madeUpId } from "../selection.ts";
import { FIXED_METHODS, meaningOfMethod } from "./http_methods.ts";
import { type Endpoint, inputsOf, toolInputOf } from "./openapi_inputs.ts";
import { authSchemesOf, type Security, separateAuth } from "./openapi_security.ts";

const UNENCRYPTED_REMOTE_URL = /^http:\/\/(?!localhost\b|127\.|\[::1])/;

/** What all the operations of one description are read with. */
interface Reading {
  root: Located;
  converter: SchemaConverter;
  security: Security;
  unresolvedRefs: UnresolvedRefs;
}

export function versionOf(document: JsonObject): string {
  const version = textIn(document.openapi ?? document.swagger)?.replace(/^\d$/, "$&.0");
  if (version && /^(2\.0|3\.[012])(\.|$)/.test(version)) return version;
  throw new Refusal("INVALID_INPUT", "The description must say swagger: 2.0, or openapi: 3.0.x, 3.1.x or 3.2.x");
}

function fixedEndpointsAt(template: string, item: Located, findings: Finding[]): Endpoint[] {
  for (const key of Object.keys(objectIn(item.value))) {
    const isMiscasedMethod = !FIXED_METHODS.includes(key) && FIXED_METHODS.includes(key.toLowerCase());
    if (!isMiscasedMethod) continue;
    findings.push(finding("MALFORMED", [...item.path, key], `Write the method ${key} in lower case`));
  }
  return FIXED_METHODS.map((key) => ({
    method: key.toUpperCase(),
    keys: [key],
    template,
    item,
    operation: childOf(item, key),
  }));
}

function additionalEndpointsAt(root: Located, template: string, item: Located, findings: Finding[]): Endpoint[] {
  const operations = resolveRefs(root, childOf(item, "additionalOperations"), findings);
  return Object.keys(objectIn(operations?.value)).map((method) => {
    const keys = ["additionalOperations", method];
    return { method, keys, template, item, operation: keys.reduce(childOf, item) };
  });
}

function endpointsAt(root: Located, template: string, item: Located, findings: Finding[]): Endpoint[] {
  const isBefore32 = !versionOf(objectIn(root.value)).startsWith("3.2");
  const written = [
    ...fixedEndpointsAt(template, item, findings),
    ...additionalEndpointsAt(root, template, item, findings),
  ];
  const endpoints: Endpoint[] = [];
  for (const endpoint of written.filter(({ operation }) => operation.value)) {
    const { method, keys, operation } = endpoint;
    if (isBefore32 && (keys[0] === "query" || keys[0] === "additionalOperations")) {
      findings.push(finding("IGNORED_OPERATION", operation.path, `${method} ${template} needs OpenAPI 3.2`));
    } else if (endpoints.some((other) => other.method === method)) {
      findings.push(finding("MALFORMED", operation.path, `${method} ${template} is described twice`));
    } else {
      // An operation whose $ref leads nowhere is still listed, and reports that when it is read.
      endpoints.push({ ...endpoint, operation: resolveRefs(root, operation, []) ?? operation });
    }
  }
  return endpoints;
}

export function endpointsOf(root: Located, findings: Finding[]): Endpoint[] {
  const paths = childOf(root, "paths");
  resolveRefs(root, paths, findings);
  const templates = Object.keys(objectIn(paths.value)).filter((key) => !key.startsWith("x-")).sort();
  return templates.flatMap((template) => {
    const item = resolveRefs(root, childOf(paths, template), findings);
    return item ? endpointsAt(root, template, item, findings) : [];
  });
}

export function namesOf({ method, template, operation }: Endpoint): Omit<FoundOperation, "read"> {
  const fields = objectIn(operation.value);
  return {
    declaredId: textIn(fields.operationId),
    assignedId: textIn(fields[ASSIGNED_ID]),
    label: `${method} ${template}`,
    path: operation.path,
  };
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

/** The name that an operation's effect is judged by. Earlier imports wrote made-up IDs in as if they were declared. */
function actionNameOf(endpoint: Endpoint): string {
  const { declaredId, label } = namesOf(endpoint);
  const isMadeUp = [declaredId, declaredId?.replace(/_\d+$/, "")].includes(madeUpId(label));
  return declaredId === undefined || isMadeUp ? actionInPath(endpoint.template) : declaredId;
}

function operationOf({ root, converter, security, unresolvedRefs }: Reading, endpoint: Endpoint): FoundOperation {
  const { method, template, item, operation } = endpoint;
  const { path } = operation;
  return {
    ...namesOf(endpoint),
    read(findings) {
      resolveRefs(root, operation, findings);
      const { auth, inputs } = separateAuth(root, endpoint, inputsOf(root, endpoint, findings), security, findings);
      const { input_schema, bindings, idempotencyKey } = toolInputOf(root, inputs, converter, findings);
      const parts = [operation, childOf(item, "parameters"), childOf(item, "servers")];
      for (const fault of unresolvedRefs.reachedFrom(parts)) findings.push(asUnusedBadRef(fault));

      const meaning = meaningOfMethod(method);
      if (!meaning) findings.push(finding("UNDECLARED_EFFECT", path, `The method ${method} may change anything`));
      const effect = meaning?.effect ?? "destructive";
      const idempotentBecause = meaning?.idempotent && `${method} is idempotent by the rules of HTTP.`;
      return {
        description: descriptionOf(objectIn(operation.value)),
        invocation: { method, path: template, servers: ownServersOf(endpoint), bindings },
        input_schema,
        auth,
        ...behaviourOf({ name: actionNameOf(endpoint), effect, idempotentBecause, idempotencyKey }, path, findings),
      };
    },
  };
}

export function readOpenApi(
  root: Located,
  converter: SchemaConverter,
  hasCredential: Security["hasCredential"],
): FoundInterface {
  const document = objectIn(root.value);
  const version = versionOf(document);
  const servers = serversOf(document);
  const serversPath = [...root.path, document.host ? "schemes" : "servers"];
  const insecureServers = servers.filter((url) => UNENCRYPTED_REMOTE_URL.test(url));
  const findings = insecureServers.map((url) => finding("INSECURE_SERVER", serversPath, `${url} is not encrypted`));
  for (const key of ["servers", "security", "components"]) resolveRefs(root, childOf(root, key), findings);
  for (const index of listIn(document.servers).keys()) {
    resolveRefs(root, childOf(childOf(root, "servers"), index), findings);
  }
  const schemes = authSchemesOf(root, findings);
  const reading = { root, converter, security: { schemes, hasCredential }, unresolvedRefs: new UnresolvedRefs(root) };
  return {
    shape: { type: "openapi", version, title: textIn(objectIn(document.info).title), servers },
    auth_schemes: schemes,
    operations: endpointsOf(root, findings).map((endpoint) => operationOf(reading, endpoint)),
    findings,
  };
}
