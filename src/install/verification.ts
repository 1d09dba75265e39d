import { dirname, join } from "node:path";
import { sha256, sha256OfFile } from "../platform/digest.ts";
import { MAX_DOCUMENT_BYTES, readBounded, statIfPresent } from "../platform/files.ts";
import { programPath, TARGET } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { decodeText } from "../platform/text.ts";
import { LISTED_TOOLS } from "../tools/listed_tools.ts";
import {
  type Catalog,
  CATALOG_DIGEST_FILE,
  CATALOG_FILE,
  catalogEntries,
  catalogSchema,
  platformOf,
} from "./catalog.ts";
import { parseDocument } from "../config/documents.ts";
import { installationHolding, PROGRAM_FOLDER, readCurrentSetup, readReceipt } from "../config/installation.ts";
import type { Setup } from "../config/setup.ts";

const DENY = "CATALOG_IDENTITY_OR_ALLOWLIST_DENY";
const SHA256_HEX_CHARS = 64;

/** A catalog that this running program has been checked against. */
export interface Release {
  catalogDigest: string;
  catalog: Catalog;
}

function requireSame(what: string, expected: string | number, actual: string | number): void {
  if (expected !== actual) {
    throw new Refusal(DENY, `${what}: expected ${expected}, actual ${actual}`, { expected, actual });
  }
}

function describeTools(tools: Catalog["tools"]): Set<string> {
  return new Set(tools.map(({ id, group, schema_digest }) => `${id} (${group}, ${schema_digest})`));
}

function requireSameTools(catalog: Catalog): void {
  const expected = describeTools(catalog.tools);
  const actual = describeTools(catalogEntries(LISTED_TOOLS));
  // When neither side has a tool of its own, both take the default and are equal.
  const [onlyInCatalog = "no such tool"] = expected.difference(actual);
  const [onlyInProgram = "no such tool"] = actual.difference(expected);
  requireSame("A tool differs from the catalog's", onlyInCatalog, onlyInProgram);
}

/** Checks the catalog against its digest, then this program against the catalog. Never cached, never skipped. */
export function verifyProgram(
  catalogPath: string,
  expectedDigest: string | undefined,
  program: string = programPath(),
  programDigest: string = sha256OfFile(program),
): Release {
  const bytes = readBounded(catalogPath, MAX_DOCUMENT_BYTES, DENY);
  const catalogDigest = sha256(bytes);
  if (expectedDigest !== undefined) requireSame(`SHA-256 of ${catalogPath}`, expectedDigest, catalogDigest);
  const catalog = parseDocument(catalogPath, bytes, catalogSchema, DENY);

  const { os, cpu } = platformOf(TARGET);
  requireSame("The catalog is for another target", catalog.target, TARGET);
  requireSame("The catalog is for another OS or CPU", `${catalog.os}/${catalog.cpu}`, `${os}/${cpu}`);
  requireSame(`SHA-256 of ${program}`, catalog.executable.sha256, programDigest);
  requireSame(`Size of ${program}`, catalog.executable.size, Deno.statSync(program).size);
  requireSameTools(catalog);
  return { catalogDigest, catalog };
}

/** The folder of this program's package. An installation's current program is a copy, which lies apart from it. */
export function packageFolder(): string {
  const folder = dirname(programPath());
  const home = installationHolding(programPath());
  if (home === undefined || folder !== join(home, PROGRAM_FOLDER)) return folder;
  const receipt = readReceipt(join(home, readCurrentSetup(home).setup)) as { program_path: string };
  return dirname(receipt.program_path);
}

/** The catalog that came with the program, with the digest supplied for it. */
export function packagedCatalog(): { path: string; digest: string | undefined } | undefined {
  const folder = packageFolder();
  const path = join(folder, CATALOG_FILE);
  if (!statIfPresent(path)) return undefined;
  const digestPath = join(folder, CATALOG_DIGEST_FILE);
  if (!statIfPresent(digestPath)) return { path, digest: undefined };
  const line = decodeText(readBounded(digestPath, MAX_DOCUMENT_BYTES, DENY));
  return { path, digest: line.trim().slice(0, SHA256_HEX_CHARS).toLowerCase() };
}

/** Undefined means unverified: there is no registration, and no catalog beside the program. */
export function verifySetup({ registration }: Setup, programDigest?: string): Release | undefined {
  const catalog = registration
    ? { path: registration.catalog_path, digest: registration.expected_release_catalog_digest }
    : packagedCatalog();
  return catalog && verifyProgram(catalog.path, catalog.digest, programPath(), programDigest);
}
