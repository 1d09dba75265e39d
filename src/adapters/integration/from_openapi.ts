import { Buffer } from "node:buffer";
import { parse as parseYaml } from "yaml";
import { isObject, type JsonObject, storableJson } from "../../platform/json.ts";
import { parseJsonc } from "../../platform/jsonc.ts";
import { messageOf, Refusal, refuseProblems } from "../../platform/refusal.ts";
import { clip, decodeText, prettyJson } from "../../platform/text.ts";
import { MAX_INPUT_BYTES } from "../../config/registration.ts";
import type { Finding } from "./document/findings.ts";
import { objectIn, textIn } from "./document/lenient_values.ts";
import { prune, type Trimming } from "./pruning.ts";
import { endpointsOf, namesOf, versionOf } from "./readers/openapi.ts";
import { type IntegrationRequest, REQUEST_VERSION } from "./request.ts";
import { isSecretReference, redactRequest } from "./secrets.ts";
import { selectAllowed, withIds } from "./selection.ts";

export const MAX_DESCRIPTION_BYTES = 64 * 1_048_576;
const MAX_ALIAS_USES = 10_000;

/** Tried in order until the request fits. The tools read inputs only, so responses go first. */
const TRIMMINGS: (Trimming & { dropped?: string })[] = [
  { dropResponses: false, maxDescriptionChars: Infinity },
  { dropResponses: true, maxDescriptionChars: Infinity, dropped: "responses" },
  { dropResponses: true, maxDescriptionChars: 120, dropped: "responses and long descriptions" },
];

function parseDescription(bytes: Uint8Array): JsonObject {
  const text = decodeText(bytes);
  let document: unknown;
  try {
    const yamlOptions = { merge: true, uniqueKeys: false, maxAliasCount: MAX_ALIAS_USES, logLevel: "error" } as const;
    document = storableJson(/^\s*[{/]/.test(text) ? parseJsonc(bytes) : parseYaml(text, yamlOptions));
  } catch (error) {
    // Only the first line of the parser's message is kept: the others quote the file, which may hold a secret.
    throw new Refusal("INVALID_INPUT", `The description cannot be read: ${messageOf(error).split("\n")[0]}`, {
      next_action: "Supply one Swagger 2.0 or OpenAPI 3.0 or 3.1 description, as JSON or YAML.",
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
  /** What could not be carried over: secrets, and paths kept in other files. */
  findings: Finding[];
}

/** Makes an integration request of an OpenAPI description. */
export function wrapDescription(
  bytes: Uint8Array,
  integration_id: string,
  allow: string[] | undefined,
  credentials: IntegrationRequest["credentials"],
): WrappedDescription {
  if (credentials?.some(({ reference }) => !isSecretReference(reference))) {
    const message = "Say where the secret is kept, such as env:NAME or file:/path, and never the secret itself";
    throw refuseProblems("INVALID_ARGUMENTS", [{ path: "--credential", message }]);
  }
  const source = parseDescription(bytes);
  const lostPaths: Finding[] = [];
  const endpoints = endpointsOf({ value: source, path: [] }, lostPaths);
  const all = withIds(endpoints.map((endpoint) => ({ ...endpoint, ...namesOf(endpoint) })));
  const unknownNames: Finding[] = [];
  const chosen = selectAllowed(all, allow, unknownNames);
  if (unknownNames.length > 0) {
    throw refuseProblems("INVALID_ARGUMENTS", unknownNames.map(({ message }) => ({ path: "--allow", message })));
  }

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
      interface: { type: "openapi", document: prune(source, chosen, trimming) },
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
