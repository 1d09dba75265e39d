import { basename, dirname, join } from "node:path";
import { smallSha256 } from "../platform/small_digest.ts";
import { MAX_DOCUMENT_BYTES, readBounded, statIfPresent } from "../platform/files.ts";
import { isObject, parseJson } from "../platform/json.ts";
import { requirePrivateFile } from "../platform/private_files.ts";
import type { Launch } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";

export const REGISTRATION_FILE = "registration.json";
export const DESCRIPTOR_FILE = "mcp-server.json";
export const RECEIPT_FILE = "SETUP_RECEIPT.json";

const DRIFT = "REGISTRATION_DIGEST_DRIFT";

export function readPrivate(path: string, code: Refusal["code"]): Uint8Array {
  const bytes = readBounded(path, MAX_DOCUMENT_BYTES, code);
  requirePrivateFile(path);
  return bytes;
}

export function readReceipt(folder: string): unknown {
  return parseJson(new TextDecoder().decode(readPrivate(join(folder, RECEIPT_FILE), DRIFT)));
}

function digestInReceipt(folder: string, field: string): string {
  const receipt = readReceipt(folder);
  const digest = isObject(receipt) && receipt[field];
  if (typeof digest === "string") return digest;
  throw new Refusal(DRIFT, `${join(folder, RECEIPT_FILE)} is not a receipt that register wrote`);
}

/** Reads a file that must match the pinned digest, or else the one in this field of the receipt beside it. */
function readVerified(path: string, field: string, pinnedDigest?: string): Uint8Array {
  const bytes = readPrivate(path, DRIFT);
  const expected = pinnedDigest?.toLowerCase() ?? digestInReceipt(dirname(path), field);
  const actual = smallSha256(bytes);
  if (expected === actual) return bytes;
  throw new Refusal(DRIFT, `SHA-256 of ${path}: expected ${expected}, actual ${actual}`, { expected, actual });
}

/** The bytes that `register` wrote. Without a pinned digest, the receipt beside the file supplies it. */
export function readRegistrationBytes(path: string, pinnedDigest: string | undefined): Uint8Array {
  if (!statIfPresent(path)?.isFile || [DESCRIPTOR_FILE, RECEIPT_FILE].includes(basename(path))) {
    const next_action = `Check the path: give the ${REGISTRATION_FILE} that init or register wrote.`;
    throw new Refusal(DRIFT, `There is no registration at ${path}`, { next_action });
  }
  return readVerified(path, "registration_sha256", pinnedDigest);
}

/** Bytes that match their digest were checked against the registration's schema when they were written. */
export function workspaceOfRegistration(path: string, pinnedDigest: string | undefined): string {
  return JSON.parse(new TextDecoder().decode(readRegistrationBytes(path, pinnedDigest))).workspace_root;
}

export function readDescriptor(registrationPath: string): Launch {
  const bytes = readVerified(join(dirname(registrationPath), DESCRIPTOR_FILE), "descriptor_sha256");
  return JSON.parse(new TextDecoder().decode(bytes)) as Launch;
}
