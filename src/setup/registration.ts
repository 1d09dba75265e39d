import { dirname, join } from "node:path";
import * as z from "zod";
import { sha256 } from "../platform/digest.ts";
import { readBounded } from "../platform/files.ts";
import { requirePrivateFile } from "../platform/private_files.ts";
import { Refusal } from "../platform/refusal.ts";
import { absolutePath, identifier, pathText, sha256Hex } from "../platform/schemas.ts";
import { MAX_DOCUMENT_BYTES, parseDocument } from "./documents.ts";
import { settingsSchema } from "./settings.ts";

export const REGISTRATION_FILE = "registration.json";
export const DESCRIPTOR_FILE = "mcp-server.json";
export const RECEIPT_FILE = "SETUP_RECEIPT.json";

export const MAX_INPUT_BYTES = 1_048_576;
const MAX_INPUTS = 200;
const MAX_REPOSITORIES = 200;

const inputSchema = z.strictObject({
  relative_path: pathText,
  sha256: sha256Hex,
  maximum_bytes: z.int().min(1).max(MAX_INPUT_BYTES),
  format: z.enum(["HELPER_REQUEST_V2", "GAPE_SNAPSHOT_R1"]),
});

const registrationSchema = z.strictObject({
  schema_version: z.literal("packr.agent-mcp.registration.v1"),
  catalog_path: absolutePath,
  expected_release_catalog_digest: sha256Hex,
  workspace_id: identifier,
  workspace_root: absolutePath,
  inputs: z.record(identifier, inputSchema)
    .refine((inputs) => Object.keys(inputs).length <= MAX_INPUTS, `must hold at most ${MAX_INPUTS} inputs`).default({}),
  control_plane_socket: absolutePath.nullable().default(null),
  approved_gape_repositories: z.array(absolutePath).max(MAX_REPOSITORIES).default([]),
  settings: settingsSchema.optional(),
});

export const setupRequestSchema = z.strictObject({
  schema_version: z.literal("packr.agent-mcp.setup-request.v1"),
  output_directory: absolutePath,
  runtime_profile: z.literal("GENERIC_STDIO_DESCRIPTOR"),
  registration: registrationSchema,
});

export type RegisteredInput = z.output<typeof inputSchema>;
export type Registration = z.output<typeof registrationSchema>;
export type SetupRequest = z.output<typeof setupRequestSchema>;

function readPrivate(path: string, code: "SETUP_REQUEST_INVALID" | "REGISTRATION_DIGEST_DRIFT"): Uint8Array {
  const bytes = readBounded(path, MAX_DOCUMENT_BYTES, code);
  requirePrivateFile(path);
  return bytes;
}

export function readSetupRequest(path: string): SetupRequest {
  return parseDocument(path, readPrivate(path, "SETUP_REQUEST_INVALID"), setupRequestSchema, "SETUP_REQUEST_INVALID");
}

function receiptedDigest(registrationPath: string): string {
  const path = join(dirname(registrationPath), RECEIPT_FILE);
  const receipt = z.object({ registration_sha256: sha256Hex });
  return parseDocument(path, readPrivate(path, "REGISTRATION_DIGEST_DRIFT"), receipt, "REGISTRATION_DIGEST_DRIFT")
    .registration_sha256;
}

/** Without a pinned digest, the receipt that `register` wrote beside the file supplies it. */
export function readRegistration(path: string, pinnedDigest: string | undefined): Registration {
  const bytes = readPrivate(path, "REGISTRATION_DIGEST_DRIFT");
  const [expected, actual] = [pinnedDigest?.toLowerCase() ?? receiptedDigest(path), sha256(bytes)];
  if (expected !== actual) {
    const message = `SHA-256 of ${path}: expected ${expected}, actual ${actual}`;
    throw new Refusal("REGISTRATION_DIGEST_DRIFT", message, { expected, actual });
  }
  return parseDocument(path, bytes, registrationSchema, "SETUP_REQUEST_INVALID");
}
