import { join } from "node:path";
import { RELEASES_FOLDER } from "../config/installation.ts";
import { sha256 } from "../platform/digest.ts";
import { MAX_DOCUMENT_BYTES, readBounded, statIfPresent } from "../platform/files.ts";
import { isInside } from "../platform/paths.ts";
import { writePrivateDirectory } from "../platform/private_files.ts";
import { IS_WINDOWS, programPath } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { decodeText } from "../platform/text.ts";
import { CATALOG_FILE, CHECKSUMS_FILE, parseChecksums } from "./catalog.ts";
import { holds, removeSpares, replaceProgram, stageFile } from "./replacing.ts";
import type { Undo } from "./undo.ts";
import { packagedCatalog, packageFolder, type Release, verifyProgram } from "./verification.ts";

const DENY = "CATALOG_IDENTITY_OR_ALLOWLIST_DENY";
const MAX_PACKAGED_FILE_BYTES = 512 * 1_048_576;
export const NAME_DIGEST_CHARS = 8;

/** Checks this program against the catalog and the digest that came with it. */
export function verifyPackage(): Release {
  const packaged = packagedCatalog();
  if (packaged?.digest) return verifyProgram(packaged.path, packaged.digest);
  throw new Refusal(DENY, `${CATALOG_FILE} and its digest must lie beside ${programPath()}`);
}

/** Reads only the files that the checksums list, because a package may have been extracted among other files. */
function packagedFiles(folder: string): Record<string, Uint8Array> {
  const checksums = readBounded(join(folder, CHECKSUMS_FILE), MAX_DOCUMENT_BYTES, DENY);
  const files: Record<string, Uint8Array> = { [CHECKSUMS_FILE]: checksums };
  for (const [name, expected] of parseChecksums(decodeText(checksums))) {
    if (!isInside(folder, join(folder, name))) {
      throw new Refusal(DENY, `${CHECKSUMS_FILE} lists ${name}, outside the package`);
    }
    const bytes = readBounded(join(folder, name), MAX_PACKAGED_FILE_BYTES, DENY);
    const actual = sha256(bytes);
    if (actual !== expected) throw new Refusal(DENY, `SHA-256 of ${name}: expected ${expected}, actual ${actual}`);
    files[name] = bytes;
  }
  return files;
}

/** Writes again each file of a release that is missing or damaged. */
function mend(folder: string, files: Record<string, Uint8Array>): void {
  for (const [name, bytes] of Object.entries(files)) {
    const path = join(folder, name);
    if (holds(path, bytes)) continue;
    replaceProgram(stageFile(path, bytes), path);
    removeSpares(path);
  }
}

/** Each release gets its own folder, because Windows locks a running program. Returns the copy's path. */
export function installPackage(home: string, { catalog, catalogDigest }: Release, undo: Undo): string {
  const folder = join(home, RELEASES_FOLDER, `${catalog.version}-${catalogDigest.slice(0, NAME_DIGEST_CHARS)}`);
  const program = join(folder, catalog.executable.name);
  const files = packagedFiles(packageFolder());
  if (statIfPresent(folder)) mend(folder, files);
  else {
    undo.beforeCreating(folder);
    writePrivateDirectory(folder, files);
  }
  if (!IS_WINDOWS && !((Deno.statSync(program).mode ?? 0) & 0o100)) Deno.chmodSync(program, 0o700);
  return program;
}
