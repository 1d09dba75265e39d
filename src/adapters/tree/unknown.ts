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

const BASE_SCAN_MS = 3000;
/** Even a warm scan asks about every entry, so with a fixed time a large project on a slow machine would never be known. */
const ENTRIES_PER_SECOND = 20_000;
const MAX_ENTRIES = 200_000;
const MAX_FILE_BYTES = 2 ** 30;

const IGNORE_MORE = "list generated folders, such as node_modules, in .gitignore";

/** The time that a scan has, over all its attempts. It grows with the entries found, up to the caller's deadline. */
export class ScanTime {
  readonly #startedAt = performance.now();
  readonly #callersMs: number;
  #entries = 0;

  constructor(deadline: Deadline | undefined, private readonly isUnhurried = false) {
    this.#callersMs = deadline?.remainingMs ?? Infinity;
  }

  allowFor(entries: number): void {
    this.#entries = Math.max(this.#entries, entries);
  }

  check(path: string): void {
    const ownMs = this.isUnhurried ? Infinity : BASE_SCAN_MS + 1000 * this.#entries / ENTRIES_PER_SECOND;
    const allowedMs = Math.min(this.#callersMs, ownMs);
    if (performance.now() - this.#startedAt < allowedMs) return;
    throw new TreeUnknown(
      `Reading the project's files ran out of time at ${shown(path || ".")}; this scan had ${
        Math.round(allowedMs / 1000)
      } s. Try again, which goes on from there, or ${IGNORE_MORE}.`,
    );
  }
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
