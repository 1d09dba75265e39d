import * as z from "zod";
import { isLocalPipe } from "../platform/paths.ts";
import { IS_WINDOWS } from "../platform/program.ts";
import { absolutePath, identifier, pathText, sha256Hex } from "../platform/schemas.ts";
import { parseDocument } from "./documents.ts";
import { readPrivate } from "./installation.ts";
import { settingsSchema } from "./settings.ts";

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
  control_plane_socket: absolutePath.refine(
    (path) => !IS_WINDOWS || isLocalPipe(path),
    String.raw`must be a local named pipe, such as \\.\pipe\packr`,
  ).nullable().default(null),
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

export function readSetupRequest(path: string): SetupRequest {
  return parseDocument(path, readPrivate(path, "SETUP_REQUEST_INVALID"), setupRequestSchema, "SETUP_REQUEST_INVALID");
}

export function parseRegistration(path: string, bytes: Uint8Array): Registration {
  return parseDocument(path, bytes, registrationSchema, "SETUP_REQUEST_INVALID");
}
