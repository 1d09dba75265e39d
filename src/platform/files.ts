import { dirname, join } from "node:path";
import type { ErrorCode } from "./error_codes.ts";
import { Refusal } from "./refusal.ts";

/** For any file that a person or a release supplies. */
export const MAX_DOCUMENT_BYTES = 1_048_576;

/** Undefined if a file that `work` needs is not there. Looking first is no use: another process may then remove it. */
export function unlessGone<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

export function statIfPresent(path: string): Deno.FileInfo | undefined {
  return unlessGone(() => Deno.statSync(path));
}

export function textIfPresent(path: string): string | undefined {
  return unlessGone(() => Deno.readTextFileSync(path));
}

export function entriesIfPresent(folder: string): Deno.DirEntry[] {
  return unlessGone(() => [...Deno.readDirSync(folder)]) ?? [];
}

/** A file or a whole folder. This is not node:fs's `rmSync`, because a hook cannot afford to load that module. */
export function removeIfPresent(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** Reads a regular file whole. Anything else is refused first, because a pipe or a device may never end. */
export function readBounded(
  path: string,
  maxBytes: number,
  missing: ErrorCode,
  tooLarge: ErrorCode = missing,
): Uint8Array {
  const info = statIfPresent(path);
  if (!info?.isFile) throw new Refusal(missing, `${path} ${info ? "is not a regular file" : "does not exist"}`);
  if (info.size > maxBytes) throw new Refusal(tooLarge, `${path} holds ${info.size} bytes; the limit is ${maxBytes}`);
  return Deno.readFileSync(path);
}

/** The relative paths of all files below a folder, with forward slashes, in a fixed order. */
export function filesBelow(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBelow(join(folder, name)).map((path) => `${name}/${path}`) : [name]
  ).sort();
}

/** The folder, then each one above it. */
export function* foldersUpFrom(start: string): Generator<string> {
  for (let folder = start;; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}
