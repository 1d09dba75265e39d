import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { parseTar } from "nanotar";
import { sha256 } from "../../src/platform/digest.ts";
import { decodeText } from "../../src/platform/text.ts";
import {
  type Catalog,
  CATALOG_DIGEST_FILE,
  CATALOG_FILE,
  catalogSchema,
  CHECKSUMS_FILE,
  parseChecksums,
} from "../../src/install/catalog.ts";
import { filesBelow, statIfPresent } from "../../src/platform/files.ts";
import { SERVER_FILE } from "./registry.ts";
import { RELEASE_FILE, type ReleaseIndex } from "./stages.ts";

type Files = Record<string, Uint8Array | undefined>;

function expect(what: string, expected: unknown, actual: unknown): void {
  if (expected !== actual) throw new Error(`${what}: expected ${expected}, actual ${actual}`);
}

function digestOf(bytes: Uint8Array | undefined): string {
  return bytes ? sha256(bytes) : "no such file";
}

/** The files of the package inside an archive, wherever in it that lies. */
function packageIn(name: string, bytes: Uint8Array): Files {
  const entries = /\.(zip|mcpb)$/.test(name)
    ? Object.entries(unzipSync(bytes))
    : parseTar(new Uint8Array(gunzipSync(bytes))).map(({ name, data = new Uint8Array() }) => [name, data] as const);
  const prefix = entries.find(([path]) => path.endsWith(`/${CATALOG_FILE}`))?.[0].slice(0, -CATALOG_FILE.length) ?? "";
  return Object.fromEntries(
    entries.filter(([path]) => path.startsWith(prefix)).map(([path, data]) => [path.slice(prefix.length), data]),
  );
}

function checkPackage(place: string, files: Files, target: string, version: string, catalogDigest: string): Catalog {
  const textOf = (name: string): string => decodeText(files[name] ?? new Uint8Array());
  const listed = parseChecksums(textOf(CHECKSUMS_FILE));
  for (const name of new Set([...Object.keys(files), ...listed.keys()])) {
    if (name !== CHECKSUMS_FILE) expect(`${place}: ${name}`, listed.get(name) ?? "no such file", digestOf(files[name]));
  }
  expect(`${place}: ${CATALOG_FILE}`, catalogDigest, digestOf(files[CATALOG_FILE]));
  expect(`${place}: ${CATALOG_DIGEST_FILE}`, catalogDigest, textOf(CATALOG_DIGEST_FILE).slice(0, 64));
  const catalog = catalogSchema.parse(JSON.parse(textOf(CATALOG_FILE)));
  expect(`${place}: the catalog's release`, `${version} ${target}`, `${catalog.version} ${catalog.target}`);
  expect(`${place}: the program`, catalog.executable.sha256, digestOf(files[catalog.executable.name]));
  return catalog;
}

/** Follows every digest from the release's checksums down to each program. Yields each target's catalog. */
export function* verifyRelease(out: string): Generator<Catalog> {
  const checksums = parseChecksums(Deno.readTextFileSync(join(out, CHECKSUMS_FILE)));
  const checked = (name: string): Uint8Array => {
    const bytes = Deno.readFileSync(join(out, name));
    expect(name, checksums.get(name), sha256(bytes));
    return bytes;
  };
  const { version, targets } = JSON.parse(decodeText(checked(RELEASE_FILE))) as ReleaseIndex;
  if (Object.keys(targets).length === 0) throw new Error(`${RELEASE_FILE} lists no target`);
  if (checksums.has(SERVER_FILE)) checked(SERVER_FILE);
  for (const [target, { archive, archive_sha256, bundle, catalog_sha256 }] of Object.entries(targets)) {
    const check = (place: string, files: Files): Catalog => checkPackage(place, files, target, version, catalog_sha256);
    expect(`${RELEASE_FILE}: ${archive}`, archive_sha256, checksums.get(archive));
    const folder = join(out, target);
    // A downloaded release has the archives alone.
    if (statIfPresent(folder)) {
      check(
        target,
        Object.fromEntries(filesBelow(folder).map((name) => [name, Deno.readFileSync(join(folder, name))])),
      );
    }
    check(bundle, packageIn(bundle, checked(bundle)));
    yield check(archive, packageIn(archive, checked(archive)));
  }
}
