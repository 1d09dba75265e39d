// The files that lead to a setup: a registration, checked against its digest, and the installation that `init` makes.
// An installation's program and current setup have names that no upgrade changes, because a host keeps its own copy of
// the command lines that use them.
import { basename, dirname, join } from "node:path";
import { MAX_DOCUMENT_BYTES, readBounded, statIfPresent } from "../platform/files.ts";
import { isObject, parseJson } from "../platform/json.ts";
import { requirePrivateDirectory, requirePrivateFile } from "../platform/private_files.ts";
import type { Launch } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { smallSha256 } from "../platform/small_digest.ts";
import { type Profile, PROFILES } from "../tools/profiles.ts";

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

export const CURRENT_FILE = "current.json";
export const PROGRAM_FOLDER = "bin";
export const RELEASES_FOLDER = "releases";

/** The content of an installation's `current.json`. */
export interface CurrentSetup {
  /** The name of the setup's folder, such as `setup-2`. */
  setup: string;
  registration_sha256: string;
  /** Starts the program in `bin`. A command's own arguments follow. */
  launch: Launch;
  /** The plugins that have been written, by host. */
  plugins: Record<string, { enforce: boolean }>;
  /** The profiles that were chosen, by host or under `all`. */
  profiles?: Record<string, Profile>;
}

function isCurrentSetup(value: unknown): value is CurrentSetup {
  if (!isObject(value)) return false;
  const { setup, registration_sha256, launch, plugins, profiles = {} } = value;
  if (typeof setup !== "string" || typeof registration_sha256 !== "string") return false;
  if (!isObject(launch) || typeof launch.command !== "string" || !Array.isArray(launch.args)) return false;
  if (!isObject(profiles) || !Object.values(profiles).every((name) => PROFILES.includes(name as Profile))) return false;
  return isObject(plugins) && Object.values(plugins).every(isObject);
}

export function hasCurrentSetup(home: string): boolean {
  return statIfPresent(join(home, CURRENT_FILE)) !== undefined;
}

export function readCurrentSetup(home: string): CurrentSetup {
  const path = join(home, CURRENT_FILE);
  if (!hasCurrentSetup(home)) {
    throw new Refusal("WORKSPACE_NOT_FOUND", `${path} does not exist`, {
      next_action: "Give the folder that init made. If an earlier release made it, upgrade it with init.",
    });
  }
  requirePrivateDirectory(home);
  const current = parseJson(new TextDecoder().decode(readPrivate(path, "REGISTRATION_DIGEST_DRIFT")));
  if (isCurrentSetup(current)) return current;
  throw new Refusal("REGISTRATION_DIGEST_DRIFT", `${path} is not a file that init wrote`, {
    next_action: "Remove it, and run init again for each --host.",
  });
}

export function registrationPathOf(home: string, setupName: string): string {
  return join(home, setupName, REGISTRATION_FILE);
}

export function workspaceOfInstallation(home: string): string {
  const { setup, registration_sha256 } = readCurrentSetup(home);
  return workspaceOfRegistration(registrationPathOf(home, setup), registration_sha256);
}

/** The installation that holds this copy of the program, either as its current one or among its releases. */
export function installationHolding(program: string): string | undefined {
  const folder = dirname(program);
  const parent = dirname(folder);
  if (basename(folder) === PROGRAM_FOLDER && hasCurrentSetup(parent)) return parent;
  if (basename(parent) === RELEASES_FOLDER && hasCurrentSetup(dirname(parent))) return dirname(parent);
  return undefined;
}
