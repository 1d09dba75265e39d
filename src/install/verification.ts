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
import type { Setup } from "../config/setup.ts";

const DENY = "CATALOG_IDENTITY_OR_ALLOWLIST_DENY";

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

function requireSameTools(catalog: Catalog): void {
  const lines = (tools: Catalog["tools"]): Set<string> =>
    new Set(tools.map(({ id, group, schema_digest }) => `${id} (${group}, ${schema_digest})`));
  const [expected, actual] = [lines(catalog.tools), lines(catalogEntries(LISTED_TOOLS))];
  const firstOnlyIn = (a: Set<string>, b: Set<string>): string => [...a.difference(b)][0] ?? "no such tool";
  requireSame("A tool differs from the catalog's", firstOnlyIn(expected, actual), firstOnlyIn(actual, expected));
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

/** The catalog that lies beside the program, with the digest supplied for it. */
export function packagedCatalog(): { path: string; digest: string | undefined } | undefined {
  const folder = dirname(programPath());
  const [path, digestPath] = [join(folder, CATALOG_FILE), join(folder, CATALOG_DIGEST_FILE)];
  if (!statIfPresent(path)) return undefined;
  const line = statIfPresent(digestPath) && decodeText(readBounded(digestPath, MAX_DOCUMENT_BYTES, DENY));
  return { path, digest: line?.trim().slice(0, 64).toLowerCase() };
}

/** Undefined means unverified: there is no registration, and no catalog beside the program. */
export function verifySetup({ registration }: Setup, programDigest?: string): Release | undefined {
  const catalog = registration
    ? { path: registration.catalog_path, digest: registration.expected_release_catalog_digest }
    : packagedCatalog();
  return catalog && verifyProgram(catalog.path, catalog.digest, programPath(), programDigest);
}
