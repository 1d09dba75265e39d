import type { JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import { jsonBytes } from "../../platform/text.ts";
import { bundle } from "./bundling/bundle.ts";
import type { AuthScheme, CanonicalOperation, FoundInterface, FoundOperation } from "./canonical/form.ts";
import { distinctErrorsFirst, type Finding, finding, isError } from "./document/findings.ts";
import { readDeclared } from "./readers/declared.ts";
import { readOpenApi } from "./readers/openapi.ts";
import { type Located, refsBelow, resolveRefs } from "./document/references.ts";
import { asUnusedBadRef } from "./document/unresolved_refs.ts";
import { type IntegrationRequest, MAX_OPERATIONS, parseRequest } from "./request.ts";
import { SchemaConverter } from "./canonical/schema_converter.ts";
import { isSecretReference } from "./secrets.ts";
import { namingFindings, selectAllowed, withIds } from "./selection.ts";

/** Operations share definitions, but each prepared tool holds its own copy. This bounds all the copies together. */
const MAX_EXPANDED_BYTES = 32_000_000;

export interface CheckedOperation {
  operation: CanonicalOperation;
  /** The shared definitions that its input needs. */
  definitions: Record<string, JsonObject>;
  findings: Finding[];
}

/** A request, read once. Every tool's payload is a view of this. */
export interface Integration {
  request: IntegrationRequest;
  requestDigest: string;
  shape: FoundInterface["shape"];
  authSchemes: AuthScheme[];
  /** Every operation of the interface, allowed or not. */
  found: (FoundOperation & { id: string })[];
  operations: CheckedOperation[];
  findings: Finding[];
}

/** A credential may name its scheme, or the scheme's type. */
function hasCredential({ credentials }: IntegrationRequest, { name, type }: AuthScheme): boolean {
  return (credentials ?? []).some(({ scheme, reference }) =>
    isSecretReference(reference) && [name, type].includes(scheme)
  );
}

function authFindings(
  { auth }: CanonicalOperation,
  { path }: FoundOperation,
  schemes: AuthScheme[],
  request: IntegrationRequest,
): Finding[] {
  const unknown = auth.flat().filter((name) => !schemes.some((scheme) => scheme.name === name));
  if (unknown.length > 0) return unknown.map((name) => finding("UNKNOWN_AUTH_SCHEME", path, `${name} is not declared`));
  const supplied = (name: string): boolean => schemes.some((one) => one.name === name && hasCredential(request, one));
  if (auth.length === 0 || auth.some((names) => names.every(supplied))) return [];
  const alternatives = auth.map((names) => names.join(" and ")).join(", or ");
  return [finding("MISSING_CREDENTIAL", ["credentials"], `No credential for ${alternatives}`)];
}

/** A bad $ref that is an error needs no warning as well. */
function withoutRepeatedBadRefs(findings: Finding[]): Finding[] {
  const errorPointers = new Set(findings.filter(isError).map(({ pointer }) => pointer));
  return findings.filter(({ code, pointer }) => code !== "UNUSED_BAD_REF" || !errorPointers.has(pointer));
}

function checkOperation(
  found: FoundOperation & { id: string },
  converter: SchemaConverter,
  schemes: AuthScheme[],
  request: IntegrationRequest,
): CheckedOperation {
  const findings = namingFindings(found);
  const operation = { id: found.id, ...found.read(findings) };
  const definitions = converter.definitionsNeededBy(operation.input_schema, found.path, findings);
  if (!operation.description) {
    findings.push(finding("MISSING_DESCRIPTION", found.path, `${found.id} has no description`));
  }
  return {
    operation,
    definitions,
    findings: distinctErrorsFirst([
      ...withoutRepeatedBadRefs(findings),
      ...authFindings(operation, found, schemes, request),
    ]),
  };
}

/** Every bad $ref of the document, as a warning. Those that a prepared tool needs are errors already. */
function badRefWarnings(root: Located): Finding[] {
  const faults: Finding[] = [];
  for (const node of refsBelow(root)) resolveRefs(root, node, faults);
  return faults.map(asUnusedBadRef);
}

function readInterface(request: IntegrationRequest, root: Located, converter: SchemaConverter): FoundInterface {
  const source = request.interface;
  switch (source.type) {
    case "openapi":
      return readOpenApi(root, converter, (scheme) => hasCredential(request, scheme));
    case "mcp":
      return readDeclared("mcp", source.tools, converter);
    case "command":
      return readDeclared("command", source.operations, converter);
  }
}

export function readIntegration(bytes: Uint8Array): Integration {
  const { request, digest, findings: requestFindings } = parseRequest(bytes);
  const source = request.interface;
  const converter = new SchemaConverter();
  const root = {
    value: source.type === "openapi" ? bundle(source.document) : undefined,
    path: ["interface", "document"],
  };
  const described = readInterface(request, root, converter);
  if (described.operations.length > MAX_OPERATIONS) {
    throw new Refusal("INVALID_INPUT", `There are over ${MAX_OPERATIONS} operations`);
  }

  const found = withIds(described.operations).sort((a, b) => a.id < b.id ? -1 : 1);
  const operations: CheckedOperation[] = [];
  let expandedBytes = 0;
  for (const allowed of selectAllowed(found, request.allow ?? undefined, requestFindings)) {
    const checked = checkOperation(allowed, converter, described.auth_schemes, request);
    expandedBytes += jsonBytes(checked);
    if (expandedBytes > MAX_EXPANDED_BYTES) {
      const message = `The operations add up to over ${MAX_EXPANDED_BYTES} bytes; narrow them with allow`;
      throw new Refusal("INVALID_INPUT", message);
    }
    operations.push(checked);
  }
  if (operations.length === 0) {
    requestFindings.push(finding("NO_OPERATIONS", ["interface"], "No operation is described and allowed"));
  }
  const findings = [...requestFindings, ...described.findings, ...operations.flatMap((checked) => checked.findings)];
  return {
    request,
    requestDigest: digest,
    shape: described.shape,
    authSchemes: described.auth_schemes,
    found,
    operations,
    findings: distinctErrorsFirst(withoutRepeatedBadRefs([...findings, ...badRefWarnings(root)])),
  };
}
