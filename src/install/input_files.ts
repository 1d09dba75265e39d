import { resolve } from "node:path";
import { MAX_INPUT_BYTES, type RegisteredInput } from "../config/registration.ts";
import { sha256 } from "../platform/digest.ts";
import { readBounded } from "../platform/files.ts";
import type { JsonObject } from "../platform/json.ts";
import { parseJsonc } from "../platform/jsonc.ts";

/** A file that `init` is to copy into the workspace and register. */
export interface InputFile {
  id: string;
  bytes: Uint8Array;
  entry: RegisteredInput;
  warning?: string;
}

function schemaVersionOf(bytes: Uint8Array): string {
  try {
    return String((parseJsonc(bytes) as JsonObject).schema_version);
  } catch {
    return "";
  }
}

/** The format that a document declares. Undefined for one that no tool can read. */
function formatOf(bytes: Uint8Array): RegisteredInput["format"] | undefined {
  const version = schemaVersionOf(bytes);
  if (version.startsWith("packr.integration.")) return "HELPER_REQUEST_V2";
  if (/gape/i.test(version)) return "GAPE_SNAPSHOT_R1";
  return undefined;
}

export function readInputFile(id: string, path: string): InputFile {
  const bytes = readBounded(resolve(path), MAX_INPUT_BYTES, "FILE_UNAVAILABLE", "INPUT_TOO_LARGE");
  const digest = sha256(bytes);
  const format = formatOf(bytes);
  const entry: RegisteredInput = {
    // The copy is named by its digest, so that a changed input never replaces one that an earlier setup pins.
    relative_path: `.packr/inputs/${digest}.json`,
    sha256: digest,
    maximum_bytes: MAX_INPUT_BYTES,
    format: format ?? "HELPER_REQUEST_V2",
  };
  if (format) return { id, bytes, entry };
  const warning =
    `${path} is neither an integration request nor a snapshot. Wrap an API description with request from-openapi.`;
  return { id, bytes, entry, warning };
}
