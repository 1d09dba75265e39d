// The reasons why a scan gives up, and its limits.
import type { Deadline } from "../../platform/clock.ts";

/** The files cannot be vouched for. The message gives the cause in plain words, and what to do. */
export class TreeUnknown extends Error {
  override name = "TreeUnknown";
}

/** A name may hold anything but a slash, and the message goes to a terminal and to a model. */
export function shown(path: string): string {
  return path ? JSON.stringify(path) : "The project's folder";
}

/** Worth another try, unlike the other causes. */
export class TreeChanging extends TreeUnknown {
  constructor(path: string) {
    super(`${shown(path)} changed while it was read. Wait for whatever writes it, or list it in .gitignore.`);
  }
}

/** What a failed call to the file system means for the scan. */
export function failureAt(path: string, error: unknown): TreeUnknown {
  if (error instanceof TreeUnknown) return error;
  if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) {
    return new TreeChanging(path);
  }
  const { code, name } = error as Error & { code?: string };
  return new TreeUnknown(
    `${shown(path)} cannot be read (${code ?? name}). Make it readable, or list it in .gitignore.`,
  );
}

/** A host gives a hook 10 s, which must also cover its start and the store. */
export const MAX_SCAN_MS = 3000;
const MAX_ENTRIES = 200_000;
const MAX_FILE_BYTES = 2 ** 30;

const IGNORE_MORE = "list generated folders, such as node_modules, in .gitignore";

export function checkTime(deadline: Deadline, path: string): void {
  if (!deadline.hasPassed) return;
  throw new TreeUnknown(
    `Reading the project's files ran out of time at ${shown(path || ".")}; a scan has ${
      MAX_SCAN_MS / 1000
    } s at most. ` +
      `Try again, which goes on from there, or ${IGNORE_MORE}.`,
  );
}

export function checkEntryCount(count: number): void {
  if (count <= MAX_ENTRIES) return;
  throw new TreeUnknown(
    `The project has over ${MAX_ENTRIES} files and folders that are not ignored. To have fewer, ${IGNORE_MORE}.`,
  );
}

export function checkFileSize(path: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new TreeUnknown(
    `${shown(path)} holds ${bytes} bytes, and the limit for one file is 1 GiB. List it in .gitignore, or move it away.`,
  );
}
