import * as z from "zod";
import { canonicalJson, sha256 } from "../../platform/digest.ts";
import { storableJson } from "../../platform/json.ts";
import { parseJsonc } from "../../platform/jsonc.ts";
import { messageOf, Refusal, refuseProblems } from "../../platform/refusal.ts";
import { identifier, problemsOf, prose } from "../../platform/schemas.ts";
import type { Finding } from "./document/findings.ts";
import { redactRequest } from "./secrets.ts";

export const REQUEST_VERSION = "packr.integration.request.v2";
export const MAX_OPERATIONS = 5000;

const objects = z.array(z.record(z.string(), z.unknown())).max(MAX_OPERATIONS);

const requestSchema = z.strictObject({
  schema_version: z.literal(REQUEST_VERSION),
  integration_id: identifier,
  system: z.strictObject({ name: prose(200), kind: z.enum(["legacy_system", "runtime"]) }),
  interface: z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("openapi"), document: z.record(z.string(), z.unknown()) }),
    z.strictObject({ type: z.literal("mcp"), tools: objects }),
    z.strictObject({ type: z.literal("command"), operations: objects }),
  ]),
  allow: z.array(z.string()).max(MAX_OPERATIONS).nullish(),
  // Not strict: a key that holds the secret itself is a finding, which says more than "unknown key".
  credentials: z.array(z.object({ scheme: z.string(), reference: z.string().optional() })).max(100).nullish(),
  policy: z.strictObject({ writes: z.enum(["approve", "forbid", "allow"]).optional() }).nullish(),
});

export type IntegrationRequest = z.output<typeof requestSchema>;

export interface ParsedRequest {
  request: IntegrationRequest;
  /** The digest of the request's own JSON, not of our reading of it, so that it is the same in every release. */
  digest: string;
  findings: Finding[];
}

export function parseRequest(bytes: Uint8Array): ParsedRequest {
  let text: string;
  try {
    text = canonicalJson(storableJson(parseJsonc(bytes)));
  } catch (error) {
    throw new Refusal("INVALID_INPUT", `The request cannot be read: ${messageOf(error)}`);
  }
  const findings: Finding[] = [];
  // Parsed from canonical text, so that the order of keys can affect nothing.
  const parsed = requestSchema.safeParse(redactRequest(JSON.parse(text), findings));
  if (!parsed.success) throw refuseProblems("INVALID_INPUT", problemsOf(parsed.error));
  return { request: parsed.data, digest: sha256(text), findings };
}
