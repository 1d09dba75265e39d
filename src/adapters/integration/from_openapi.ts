import { Buffer } from "node:buffer";
import { isObject, type JsonObject } from "../../platform/json.ts";
import { messageOf, Refusal, refuseProblems } from "../../platform/refusal.ts";
import { clip, prettyJson } from "../../platform/text.ts";
import { MAX_INPUT_BYTES } from "../../config/registration.ts";
import { bundle } from "./bundling/bundle.ts";
import { parseDescriptionFile } from "./bundling/parse.ts";
import type { FileSource } from "./bundling/resolver.ts";
import type { Finding } from "./document/findings.ts";
import { objectIn, textIn } from "./document/lenient_values.ts";
import { prune, type Trimming, unresolvedPaths } from "./pruning.ts";
import { endpointsOf, namesOf, versionOf } from "./readers/openapi.ts";
import { type IntegrationRequest, REQUEST_VERSION } from "./request.ts";
import { isSecretReference, redactRequest } from "./secrets.ts";
import { selectAllowed, withIds } from "./selection.ts";

/** Tried in order until the request fits. The tools read inputs only, so responses go first. */
const TRIMMINGS: (Trimming & { dropped?: string })[] = [
  { dropResponses: false, maxDescriptionChars: Infinity },
  { dropResponses: true, maxDescriptionChars: Infinity, dropped: "responses" },
  { dropResponses: true, maxDescriptionChars: 120, dropped: "responses and long descriptions" },
];

function parseDescription(bytes: Uint8Array): JsonObject {
  let document: unknown;
  try {
    document = parseDescriptionFile(bytes);
  } catch (error) {
    throw new Refusal("INVALID_INPUT", `The description cannot be read: ${messageOf(error)}`, {
      next_action: "Supply one Swagger 2.0 or OpenAPI 3.0, 3.1 or 3.2 description, as JSON or YAML.",
    });
  }
  const source = isObject(document) ? document : {};
  versionOf(source);
  return source;
}

export interface WrappedDescription {
  text: string;
  operationsInSource: number;
  dropped?: string;
  /** What could not be carried over: secrets, and paths that cannot be read. */
  findings: Finding[];
}

/** Makes an integration request of an OpenAPI description, and of the files that it refers to. */
export function wrapDescription(
  bytes: Uint8Array,
  integration_id: string,
  allow: string[] | undefined,
  credentials: IntegrationRequest["credentials"],
  files?: FileSource,
): WrappedDescription {
  if (credentials?.some(({ reference }) => !isSecretReference(reference))) {
    const message = "Say where the secret is kept, such as env:NAME or file:/path, and never the secret itself";
    throw refuseProblems("INVALID_ARGUMENTS", [{ path: "--credential", message }]);
  }
  const source = bundle(parseDescription(bytes), files);
  const lostPaths: Finding[] = [];
  const endpoints = endpointsOf({ value: source, path: [] }, lostPaths);
  const all = withIds(endpoints.map((endpoint) => ({ ...endpoint, ...namesOf(endpoint) })));
  const unknownNames: Finding[] = [];
  const chosen = selectAllowed(all, allow, unknownNames);
  if (unknownNames.length > 0) {
    throw refuseProblems("INVALID_ARGUMENTS", [
      ...unknownNames.map(({ message }) => ({ path: "--allow", message })),
      // The operation may well be in a path that could not be read.
      ...lostPaths.map(({ pointer, message }) => ({ path: pointer, message })),
    ]);
  }
  // These stay in the request, so that it cannot be ready without them. With `allow`, all that is wanted was found.
  const unresolved = allow ? [] : unresolvedPaths(source);

  const system = { name: clip(textIn(objectIn(source.info).title) ?? integration_id, 200), kind: "legacy_system" };
  for (const trimming of TRIMMINGS) {
    const findings = [...lostPaths];
    const request = redactRequest({
      schema_version: REQUEST_VERSION,
      integration_id,
      system,
      allow: allow && chosen.map(({ id }) => id),
      credentials,
      policy: { writes: "approve" },
      interface: { type: "openapi", document: prune(source, chosen, unresolved, trimming) },
    }, findings);
    const text = [prettyJson(request), JSON.stringify(request)].find((form) =>
      Buffer.byteLength(form) <= MAX_INPUT_BYTES
    );
    if (text) return { text, operationsInSource: all.length, dropped: trimming.dropped, findings };
  }
  throw new Refusal("INPUT_TOO_LARGE", `These ${chosen.length} operations do not fit in ${MAX_INPUT_BYTES} bytes`, {
    next_action: `Choose fewer with --allow, by ID or by method and path, such as --allow "${chosen[0]?.id}".`,
  });
}
