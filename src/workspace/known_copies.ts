// Copies of a record keep a text after it is redacted from the store, so a person must be able to find them.
import { dirname, join } from "node:path";
import { RELEASES_FOLDER } from "../config/installation.ts";
import type { Setup } from "../config/setup.ts";
import { backupDirectoryOf, stateDirectoryOf } from "../config/state_directory.ts";
import { filesBelow, statIfPresent, textIfPresent } from "../platform/files.ts";
import { parseJson } from "../platform/json.ts";
import { ensurePrivateFile } from "../platform/private_files.ts";

/** One path a line, as a JSON string, because a path may hold a line break. */
function listPathOf(root: string): string {
  return join(stateDirectoryOf(root), "copies.jsonl");
}

/** Call it before the copy is written, so that a kill leaves none unlisted. */
export function rememberCopy(root: string, path: string): void {
  ensurePrivateFile(listPathOf(root));
  // The break comes first, so that a line that was cut short does not spoil this one.
  Deno.writeTextFileSync(listPathOf(root), `\n${JSON.stringify(path)}`, { append: true });
}

function rememberedCopies(root: string): string[] {
  return (textIfPresent(listPathOf(root)) ?? "").split("\n").map((line) => parseJson(line))
    .filter((path) => typeof path === "string");
}

function filesIn(folder: string): string[] {
  return statIfPresent(folder)?.isDirectory ? filesBelow(folder).map((name) => join(folder, name)) : [];
}

/** The backups and the stores set aside that are still where this workspace put them. */
export function knownCopies({ root, registrationPath }: Setup): string[] {
  const folders = [backupDirectoryOf(root)];
  // An installation keeps each registration in a folder of its own, beside its backups.
  const home = registrationPath && dirname(dirname(registrationPath));
  if (home && statIfPresent(join(home, RELEASES_FOLDER))) folders.push(join(home, "backups"));
  const paths = new Set([...rememberedCopies(root), ...folders.flatMap(filesIn)]);
  return [...paths].filter((path) => statIfPresent(path)?.isFile);
}
