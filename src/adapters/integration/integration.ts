import type { JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import { jsonBytes } from "../../platform/text.ts";
import type { AuthScheme, CanonicalOperation, FoundInterface, FoundOperation } from "./canonical/form.ts";
import { type Finding, finding, isError, tidy } from "./document/findings.ts";
import { readDeclared } from "./readers/declared.ts";
import { readOpenApi } from "./readers/openapi.ts";
import { type Located, refsBelow, resolve } from "./document/references.ts";
import { MAX_OPERATIONS, parseRequest, type Request } from "./request.ts";
import { Schemas } from "./canonical/schema_converter.ts";
import { isSecretReference } from "./secrets.ts";
import { allowed, namingFindings, withIds } from "./selection.ts";

/** What the operations may add up to once each has its own copy of what it shares with others. */
const MAX_EXPANDED_BYTES = 32_000_000;

export interface StudiedOperation {
  operation: CanonicalOperation;
  /** The shared definitions that its input needs. */
  definitions: Record<string, JsonObject>;
  findings: Finding[];
}

/** A request, read once. Every tool's payload is a view of this. */
export interface Integration {
  request: Request;
  requestDigest: string;
  shape: FoundInterface["shape"];
  authSchemes: AuthScheme[];
  /** Every operation of the interface, allowed or not. */
  found: (FoundOperation & { id: string })[];
  operations: StudiedOperation[];
  findings: Finding[];
}

function authFindings(
  { auth }: CanonicalOperation,
  { path }: FoundOperation,
  schemes: AuthScheme[],
  { credentials }: Request,
): Finding[] {
  const unknown = auth.flat().filter((name) => !schemes.some((scheme) => scheme.name === name));
  if (unknown.length > 0) return unknown.map((name) => finding("UNKNOWN_AUTH_SCHEME", path, `${name} is not declared`));
  // A credential may name its scheme, or the scheme's type.
  const supplied = (name: string): boolean => {
    const type = schemes.find((scheme) => scheme.name === name)?.type;
    return (credentials ?? []).some(({ scheme, reference }) =>
      isSecretReference(reference) && (scheme === name || scheme === type)
    );
  };
  if (auth.length === 0 || auth.some((names) => names.every(supplied))) return [];
  return [
    finding(
      "MISSING_CREDENTIAL",
      ["credentials"],
      `No credential for ${auth.map((names) => names.join(" and ")).join(", or ")}`,
    ),
  ];
}

function study(
  found: FoundOperation & { id: string },
  schemas: Schemas,
  schemes: AuthScheme[],
  request: Request,
): StudiedOperation {
  const findings = namingFindings(found);
  const operation = { id: found.id, ...found.read(findings) };
  const definitions = schemas.closure(operation.input_schema, found.path, findings);
  if (!operation.description) {
    findings.push(finding("MISSING_DESCRIPTION", found.path, `${found.id} has no description`));
  }
  return { operation, definitions, findings: tidy([...findings, ...authFindings(operation, found, schemes, request)]) };
}

/** Bad $refs in responses and in operations that are not allowed: worth knowing, and no obstacle. */
function unusedBadRefs(root: Located, known: Finding[]): Finding[] {
  const faults: Finding[] = [];
  for (const node of refsBelow(root)) resolve(root, node, faults);
  const reported = new Set(known.filter(isError).map(({ pointer }) => pointer));
  return faults.filter(({ pointer }) => !reported.has(pointer))
    .map(({ pointer, message }) => ({ ...finding("UNUSED_BAD_REF", [], message), pointer }));
}

export function readIntegration(bytes: Uint8Array): Integration {
  const { request, digest, findings: requestFindings } = parseRequest(bytes);
  const [source, schemas] = [request.interface, new Schemas()];
  const root = { value: source.type === "openapi" ? source.document : undefined, path: ["interface", "document"] };
  const read = source.type === "openapi"
    ? readOpenApi(root, schemas)
    : readDeclared(source.type, source.type === "mcp" ? source.tools : source.operations, schemas);
  if (read.operations.length > MAX_OPERATIONS) {
    throw new Refusal("INVALID_INPUT", `There are over ${MAX_OPERATIONS} operations`);
  }

  const found = withIds(read.operations).sort((a, b) => a.id < b.id ? -1 : 1);
  let expandedBytes = 0;
  const operations = allowed(found, request.allow ?? undefined, requestFindings).map((one) => {
    const studied = study(one, schemas, read.auth_schemes, request);
    if ((expandedBytes += jsonBytes(studied)) <= MAX_EXPANDED_BYTES) return studied;
    throw new Refusal(
      "INVALID_INPUT",
      `The operations add up to over ${MAX_EXPANDED_BYTES} bytes; narrow them with allow`,
    );
  });
  if (operations.length === 0) {
    requestFindings.push(finding("NO_OPERATIONS", ["interface"], "No operation is described and allowed"));
  }
  const findings = [...requestFindings, ...read.findings, ...operations.flatMap((studied) => studied.findings)];
  return {
    request,
    requestDigest: digest,
    shape: read.shape,
    authSchemes: read.auth_schemes,
    found,
    operations,
    findings: tidy([...findings, ...unusedBadRefs(root, findings)]),
  };
}
