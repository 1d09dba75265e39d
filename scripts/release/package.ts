import { cpSync } from "node:fs";
import { join } from "node:path";
import { PROTOCOL_VERSIONS } from "../../src/mcp/versions.ts";
import { sha256OfFile } from "../../src/platform/digest.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { VERSION } from "../../src/platform/program.ts";
import { prettyJson } from "../../src/platform/text.ts";
import {
  type Catalog,
  CATALOG_DIGEST_FILE,
  CATALOG_FILE,
  catalogEntries,
  CHECKSUMS_FILE,
  platformOf,
} from "../../src/install/catalog.ts";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { PROJECT_ROOT } from "../project.ts";
import { executableName } from "./targets.ts";

/** What the compile stage knows and the executable does not show. */
export type Build = Pick<Catalog, "runtime_version" | "test_build">;

const SHIPPED = {
  "catalogs/call.schema.json": "call.schema.json",
  "catalogs/setup-request.schema.json": "setup-request.schema.json",
  "catalogs/packr.schema.json": "packr.schema.json",
  "skills": "skills",
  "LICENSE": "LICENSE",
};

/** In the format that `sha256sum --check` reads. */
export function writeChecksums(folder: string, name: string, paths: string[]): void {
  const lines = paths.map((path) => `${sha256OfFile(join(folder, path))}  ${path}\n`);
  Deno.writeTextFileSync(join(folder, name), lines.join(""));
}

/** Completes a folder that holds an executable, describing its bytes as they are now. Returns the catalog's digest. */
export function writePackage(folder: string, target: string, build: Build, notices: string): string {
  const name = executableName(target);
  const catalog: Catalog = {
    schema_version: "packr.agent-mcp.catalog.v1",
    version: VERSION,
    target,
    ...platformOf(target),
    ...build,
    executable: { name, size: Deno.statSync(join(folder, name)).size, sha256: sha256OfFile(join(folder, name)) },
    protocol_versions: PROTOCOL_VERSIONS,
    tools: catalogEntries(LISTED_TOOLS),
  };
  Deno.writeTextFileSync(join(folder, CATALOG_FILE), prettyJson(catalog));
  writeChecksums(folder, CATALOG_DIGEST_FILE, [CATALOG_FILE]);
  for (const [from, to] of Object.entries(SHIPPED)) {
    cpSync(join(PROJECT_ROOT, from), join(folder, to), { recursive: true });
  }
  Deno.writeTextFileSync(join(folder, "THIRD_PARTY_NOTICES.txt"), notices);
  writeChecksums(folder, CHECKSUMS_FILE, filesBelow(folder).filter((path) => path !== CHECKSUMS_FILE));
  return sha256OfFile(join(folder, CATALOG_FILE));
}
