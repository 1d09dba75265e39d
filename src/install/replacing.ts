import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { statIfPresent } from "../platform/files.ts";
import { ensureDirectory, writePrivateDirectory, writePrivateFileOnce } from "../platform/private_files.ts";
import { IS_WINDOWS } from "../platform/program.ts";

function sparePrefix(path: string): string {
  return `.${basename(path)}.spare-`;
}

/** An unused name beside `path`, for its next content or its last. */
function spareName(path: string): string {
  return join(dirname(path), sparePrefix(path) + randomUUID());
}

/** Removes what this replacement and earlier ones left beside `path`. */
export function removeSpares(path: string): void {
  if (!statIfPresent(dirname(path))?.isDirectory) return;
  for (const { name } of [...Deno.readDirSync(dirname(path))]) {
    if (!name.startsWith(sparePrefix(path))) continue;
    try {
      Deno.removeSync(join(dirname(path), name), { recursive: true });
    } catch {
      // Windows cannot remove a program that is still running. The next replacement tries again.
    }
  }
}

/** Writes a private file beside `path`, ready to take its place. Returns the file's path. */
export function stageFile(path: string, content: string | Uint8Array): string {
  const staged = spareName(path);
  writePrivateFileOnce(staged, content);
  return staged;
}

/** Like `stageFile`, for a program that is on this machine. A hard link takes no room, and outlives the other name. */
export function stageProgram(path: string, source: string): string {
  ensureDirectory(dirname(path));
  try {
    const staged = spareName(path);
    // Another user's file would stay theirs to change.
    if (IS_WINDOWS || Deno.statSync(source).uid === Deno.uid()) {
      Deno.linkSync(source, staged);
      return staged;
    }
  } catch {
    // It is on another disk, or the file system has no hard links.
  }
  return stageRunnable(path, Deno.readFileSync(source));
}

export function stageRunnable(path: string, content: string | Uint8Array): string {
  const staged = stageFile(path, content);
  if (!IS_WINDOWS) Deno.chmodSync(staged, 0o700);
  return staged;
}

export function holds(path: string, content: string | Uint8Array): boolean {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const info = statIfPresent(path);
  return info?.isFile === true && info.size === bytes.length && Buffer.compare(Deno.readFileSync(path), bytes) === 0;
}

/** For what can be renamed but not overwritten: a folder, or a running program on Windows. */
function moveAsideAndReplace(staged: string, path: string): void {
  if (!statIfPresent(path)) return Deno.renameSync(staged, path);
  const aside = spareName(path);
  Deno.renameSync(path, aside);
  try {
    Deno.renameSync(staged, path);
  } catch (error) {
    Deno.renameSync(aside, path);
    throw error;
  }
}

/** A process that is running the earlier program goes on running it. */
export function replaceProgram(staged: string, path: string): void {
  if (IS_WINDOWS) return moveAsideAndReplace(staged, path);
  Deno.renameSync(staged, path);
}

export function replaceDirectory(path: string, files: Record<string, string | Uint8Array>): void {
  const staged = spareName(path);
  try {
    writePrivateDirectory(staged, files);
    moveAsideAndReplace(staged, path);
  } finally {
    removeSpares(path);
  }
}
