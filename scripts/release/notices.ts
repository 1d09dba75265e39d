import { dirname, join, resolve } from "node:path";
import { statIfPresent } from "../../src/platform/files.ts";
import { PROJECT_ROOT, runTool } from "../project.ts";
import { UNUSED_PACKAGES } from "./compile.ts";
import { PAGE_BUNDLING } from "./page_script.ts";

interface Manifest {
  name?: string;
  version?: string;
  license?: string;
}

const RUNTIME =
  `The executables also hold the Deno runtime (MIT licence, copyright the Deno authors), with V8 (BSD 3-Clause),
SQLite (public domain) and the Rust crates that Deno's Cargo.lock lists: https://github.com/denoland/deno`;

/** A package may keep a package.json in a subfolder only to set its module type. */
function packageOf(path: string): Manifest & { folder: string } {
  const folder = dirname(path);
  if (folder === path) throw new Error("A bundled file belongs to no package");
  const file = join(folder, "package.json");
  const manifest: Manifest = statIfPresent(file) ? JSON.parse(Deno.readTextFileSync(file)) : {};
  return manifest.name && manifest.version ? { ...manifest, folder } : packageOf(folder);
}

function noticeOf({ name, version, license, folder }: ReturnType<typeof packageOf>): string {
  const texts = [...Deno.readDirSync(folder)].map((entry) => entry.name).filter((file) =>
    /^(licen[cs]e|notice)/i.test(file)
  ).sort()
    .map((file) => Deno.readTextFileSync(join(folder, file)).replaceAll("\r", "").trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence`);
  return [`${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
}

/** For the packages whose code is really in the bundle, which names each source file in a comment. */
export async function thirdPartyNotices(): Promise<string> {
  // One at a time: two that download Deno's bundler at once can fail.
  const program = await runTool(Deno.execPath(), ["bundle", "--frozen", ...UNUSED_PACKAGES, "main.ts"]);
  const code = `${program}\n${await runTool(Deno.execPath(), PAGE_BUNDLING)}`;
  const sources = [...code.matchAll(/^ *\/\/ (.+\.[cm]?js)$/gm)].map(([, path]) =>
    resolve(PROJECT_ROOT, path as string)
  )
    .filter(statIfPresent);
  const packages = new Map(sources.map(packageOf).map((found) => [found.folder, found]));
  return [RUNTIME, ...[...packages.values()].map(noticeOf).sort()].join(`\n\n${"-".repeat(80)}\n\n`) + "\n";
}
