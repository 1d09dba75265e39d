import { rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/platform/digest.ts";
import { isSupportedDeno, MINIMUM_DENO, PROGRAM_NAME, VERSION } from "../../src/platform/program.ts";
import { messageOf } from "../../src/platform/refusal.ts";
import { prettyJson } from "../../src/platform/text.ts";
import { CHECKSUMS_FILE } from "../../src/install/catalog.ts";
import { entriesOf, tarGzip, zip } from "./archive.ts";
import { bundle, compile, findCompiler } from "./compile.ts";
import { mcpbEntries } from "./mcpb.ts";
import { thirdPartyNotices } from "./notices.ts";
import { npmEntries } from "./npm.ts";
import { type Build, writeChecksums, writePackage } from "./package.ts";
import { registryEntry, SERVER_FILE } from "./registry.ts";
import { executableName, isWindows } from "./targets.ts";

export interface Compiled {
  builds: Record<string, Build>;
  /** The compiler's own words, by target. */
  failures: Record<string, string>;
}

/** One target that fails does not stop the others. */
export async function compileStage(out: string, targets: string[], testBuild: boolean): Promise<Compiled> {
  const compiler = await findCompiler();
  if (!testBuild && !isSupportedDeno(compiler.version) && targets.some((target) => target !== "portable")) {
    throw new Error(
      `The compiler is Deno ${compiler.version}, and a release needs ${MINIMUM_DENO} or later. Pass --test-build for a build that will not be shipped.`,
    );
  }
  const compiled: Compiled = { builds: {}, failures: {} };
  const scratch = Deno.makeTempDirSync();
  try {
    const bundles: Record<string, string> = {};
    for (const target of targets) {
      const form = target === "portable" ? "script" : "chunks";
      const script = bundles[form] ??= await bundle(join(scratch, form), form);
      const folder = join(out, target);
      rmSync(folder, { recursive: true, force: true });
      Deno.mkdirSync(folder, { recursive: true });
      try {
        await compile(script, target, compiler, folder);
        const runtime_version = target === "portable" ? MINIMUM_DENO : compiler.version;
        compiled.builds[target] = { runtime_version, test_build: testBuild };
      } catch (error) {
        compiled.failures[target] = messageOf(error);
        rmSync(folder, { recursive: true });
      }
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
  return compiled;
}

interface Packaged {
  archive: string;
  archive_sha256: string;
  catalog_sha256: string;
  /** The MCPB bundle of an executable, or the npm tarball of the portable script. */
  bundle: string;
}

export interface ReleaseIndex {
  version: string;
  targets: Record<string, Packaged>;
}

export const RELEASE_FILE = "RELEASE.json";

function packageTarget(out: string, target: string, build: Build, notices: string, repository?: string): Packaged {
  const folder = join(out, target);
  const catalog_sha256 = writePackage(folder, target, build, notices);
  const name = `${PROGRAM_NAME}-${VERSION}-${target}`;
  const entries = entriesOf(folder, `${name}/`, executableName(target));
  const [archive, bytes] = isWindows(target) ? [`${name}.zip`, zip(entries)] : [`${name}.tar.gz`, tarGzip(entries)];
  const [bundle, bundled] = target === "portable"
    ? [`${PROGRAM_NAME}-${VERSION}.tgz`, tarGzip(npmEntries(folder, repository))]
    : [`${name}.mcpb`, zip(mcpbEntries(folder, target))];
  Deno.writeFileSync(join(out, archive), bytes);
  Deno.writeFileSync(join(out, bundle), bundled);
  return { archive, archive_sha256: sha256(bytes), catalog_sha256, bundle };
}

/** `repository` is the GitHub `OWNER/NAME` that will publish the release. */
export async function packageStage(out: string, builds: Record<string, Build>, repository?: string): Promise<void> {
  const notices = await thirdPartyNotices();
  const targets = Object.fromEntries(
    Object.entries(builds).map(([target, build]) => [target, packageTarget(out, target, build, notices, repository)]),
  );
  Deno.writeTextFileSync(join(out, RELEASE_FILE), prettyJson({ version: VERSION, targets } satisfies ReleaseIndex));
  const isListed = repository !== undefined && "portable" in targets;
  if (isListed) Deno.writeTextFileSync(join(out, SERVER_FILE), prettyJson(registryEntry(repository)));
  else rmSync(join(out, SERVER_FILE), { force: true });
  writeChecksums(out, CHECKSUMS_FILE, [
    RELEASE_FILE,
    ...isListed ? [SERVER_FILE] : [],
    ...Object.values(targets).flatMap(({ archive, bundle }) => [archive, bundle]),
  ]);
}

/** A package for tests and the demo, with no archive. Returns the program's path. */
export async function buildPackage(out: string, target: string): Promise<string> {
  const { builds: { [target]: build }, failures } = await compileStage(out, [target], target !== "portable");
  if (!build) throw new Error(failures[target]);
  writePackage(join(out, target), target, build, await thirdPartyNotices());
  return join(out, target, executableName(target));
}
