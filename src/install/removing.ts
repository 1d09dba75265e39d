// Deletes what `init` wrote, file by file, so that whatever a person has put among it stays.
import { basename, dirname, join } from "node:path";
import { RELEASES_FOLDER } from "../config/installation.ts";
import { sha256OfFile } from "../platform/digest.ts";
import { entriesIfPresent, statIfPresent } from "../platform/files.ts";
import { isInside } from "../platform/paths.ts";
import { decodeText } from "../platform/text.ts";
import { CATALOG_FILE, CHECKSUMS_FILE, parseChecksums } from "./catalog.ts";
import { NAME_DIGEST_CHARS } from "./installation.ts";
import { receiptsOf, setupHistory } from "./setups.ts";

const KEPT_RELEASES = 2;

/** False for a folder that holds something, and for a file that cannot be deleted, such as a running program on Windows. */
function isRemoved(path: string): boolean {
  try {
    Deno.removeSync(path);
    return true;
  } catch (error) {
    return error instanceof Deno.errors.NotFound;
  }
}

/** Removes these files of a folder, and the folders that this leaves empty. Returns whether all the files have gone. */
export function removeFiles(folder: string, names: string[]): boolean {
  const paths = names.map((name) => join(folder, name)).filter((path) => isInside(folder, path));
  const left = paths.filter((path) => !isRemoved(path));
  for (const path of paths) {
    for (let parent = dirname(path); isInside(folder, parent); parent = dirname(parent)) removeIfEmpty(parent);
  }
  return left.length === 0;
}

/** A link to a folder is a person's, and stays. */
export function removeIfEmpty(folder: string): void {
  if (statIfPresent(folder) && Deno.lstatSync(folder).isDirectory) isRemoved(folder);
}

/** The folders that `init` copied a package into, which are named for the catalog in them. */
export function releaseFolders(home: string): string[] {
  const releases = join(home, RELEASES_FOLDER);
  const entries = entriesIfPresent(releases);
  return entries.filter(({ isDirectory }) => isDirectory).map(({ name }) => join(releases, name)).filter((folder) =>
    [CATALOG_FILE, CHECKSUMS_FILE].every((name) => statIfPresent(join(folder, name))?.isFile) &&
    /^\d+\.\d+\.\d+/.test(basename(folder)) &&
    folder.endsWith(`-${sha256OfFile(join(folder, CATALOG_FILE)).slice(0, NAME_DIGEST_CHARS)}`)
  );
}

export function filesOfRelease(folder: string): string[] {
  return [...parseChecksums(decodeText(Deno.readFileSync(join(folder, CHECKSUMS_FILE)))).keys()];
}

/** The two files by which it is known go last, so that a removal which is cut short can be finished. */
export function removeRelease(folder: string): void {
  const others = filesOfRelease(folder).filter((name) => name !== CATALOG_FILE);
  if (removeFiles(folder, others)) removeFiles(folder, [CATALOG_FILE, CHECKSUMS_FILE]);
}

/** Keeps the current release and the one before it. Returns the folders that it emptied. */
export function removeOldReleases(home: string): string[] {
  const used = receiptsOf(home, setupHistory(home)).map(({ program_path }) => basename(dirname(program_path)));
  const kept = [...new Set(used)].slice(0, KEPT_RELEASES);
  const old = releaseFolders(home).filter((folder) => !kept.includes(basename(folder)));
  old.forEach(removeRelease);
  return old.filter((folder) => !statIfPresent(join(folder, CATALOG_FILE)));
}
