import { basename, dirname, join } from "node:path";
import { removeIfPresent, statIfPresent } from "./files.ts";
import type { Privacy } from "./privacy/privacy.ts";
import { windowsPrivacy } from "./privacy/windows.ts";
import { IS_WINDOWS } from "./program.ts";
import { Refusal } from "./refusal.ts";

export function judgeMode(mode: number, owner: number | null, user: number | null): string | undefined {
  if (owner !== user) return `belongs to user ${owner}, not to user ${user} who runs this program`;
  if (mode & 0o077) return `has mode 0${(mode & 0o777).toString(8)}, which lets other users in`;
  return undefined;
}

const unixPrivacy: Privacy = {
  exposure(path: string): string | undefined {
    const { mode, uid } = Deno.statSync(path);
    return judgeMode(mode ?? 0o777, uid, Deno.uid());
  },
  createDirectory(path: string): void {
    Deno.mkdirSync(path, { mode: 0o700 });
  },
  createFile(path: string): void {
    Deno.openSync(path, { write: true, createNew: true, mode: 0o600 }).close();
  },
};

const privacy: Privacy = IS_WINDOWS ? windowsPrivacy() : unixPrivacy;

/** The usual next action speaks of Unix modes, so Windows gets its own. */
function remedy(path: string): Refusal["details"] {
  if (!IS_WINDOWS) return {};
  const check = `Check who could read it (icacls "${path}")`;
  return {
    next_action: `${check}, then leave access to you, SYSTEM and Administrators alone, or let init create the folders.`,
  };
}

export function requirePrivateFile(path: string): void {
  const exposure = privacy.exposure(path);
  if (exposure) throw new Refusal("PRIVATE_FILE_PERMISSIONS_DENY", `${path} ${exposure}`, remedy(path));
}

export function requirePrivateDirectory(path: string, found: Deno.FileInfo | undefined = statIfPresent(path)): void {
  const fault = found?.isDirectory ? privacy.exposure(path) : "is not an existing folder";
  if (fault) throw new Refusal("WORKSPACE_PRIVATE_DIRECTORY_DENY", `${path} ${fault}`, remedy(path));
}

/** Runs a creation that another process may have just done. Returns whether this one did it. */
function createdFirst(create: () => void): boolean {
  try {
    create();
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw error;
  }
}

/**
 * Creates the folder and its missing parents as private. What exists already is left as it is. The parent `below` is
 * never created: without it this throws NotFound.
 */
export function ensureDirectory(path: string, below?: string): void {
  if (path === below || statIfPresent(path)) return;
  if (dirname(path) !== path) ensureDirectory(dirname(path), below);
  createdFirst(() => privacy.createDirectory(path));
}

export function ensurePrivateFile(path: string): void {
  if (!createdFirst(() => privacy.createFile(path))) requirePrivateFile(path);
}

function createPrivateFile(path: string, content: string | Uint8Array, isDurable = true): void {
  privacy.createFile(path);
  Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
  if (!isDurable) return;
  const file = Deno.openSync(path, { write: true });
  try {
    file.syncSync();
  } finally {
    file.close();
  }
}

function stagingFor(path: string): string {
  return join(dirname(path), `.${basename(path)}.${crypto.randomUUID()}`);
}

/** Builds something under a temporary name beside `path` and moves it there, so that it appears whole or not at all. */
function staged(path: string, build: (staging: string) => void, move: (from: string, to: string) => void): void {
  const staging = stagingFor(path);
  try {
    build(staging);
    move(staging, path);
  } finally {
    removeIfPresent(staging);
  }
}

/**
 * Writes a private file unless one is there already. Of several racing writers exactly one gets true. Its folders are
 * made as by `ensureDirectory`.
 */
export function writePrivateFileOnce(
  path: string,
  content: string | Uint8Array,
  { below, isDurable }: { below?: string; isDurable?: boolean } = {},
): boolean {
  if (statIfPresent(path)) return false;
  ensureDirectory(dirname(path), below);
  let won = false;
  staged(path, (staging) => createPrivateFile(staging, content, isDurable), (from, to) => {
    won = createdFirst(() => Deno.linkSync(from, to));
  });
  return won;
}

/**
 * A reader finds the old content or the new, never a part. One that is not durable may be empty after a power cut. The
 * folder must exist.
 */
export function replacePrivateFile(path: string, content: string | Uint8Array, { isDurable = true } = {}): void {
  staged(path, (staging) => createPrivateFile(staging, content, isDurable), Deno.renameSync);
}

/** For a file that a person named: an earlier one may be registered or be evidence, so it is never replaced. */
export function writeFreshFile(path: string, content: string): void {
  if (!writePrivateFileOnce(path, content)) throw new Refusal("OUTPUT_FILE_NOT_FRESH", `${path} exists`);
}

/** Like `writeFreshFile`, for content that is too large to hold. `fill` gets the path of an empty private file. */
export async function buildFreshFile<Result>(
  path: string,
  fill: (staging: string) => Promise<Result>,
): Promise<Result> {
  const taken = new Refusal("OUTPUT_FILE_NOT_FRESH", `${path} exists`);
  if (statIfPresent(path)) throw taken;
  ensureDirectory(dirname(path));
  const staging = stagingFor(path);
  privacy.createFile(staging);
  try {
    const result = await fill(staging);
    if (!createdFirst(() => Deno.linkSync(staging, path))) throw taken;
    return result;
  } finally {
    Deno.removeSync(staging);
  }
}

/** Writes a new private folder of files, keyed by relative path. */
export function writePrivateDirectory(path: string, files: Record<string, string | Uint8Array>): void {
  ensureDirectory(dirname(path));
  staged(path, (staging) => {
    privacy.createDirectory(staging);
    for (const [name, content] of Object.entries(files)) {
      ensureDirectory(dirname(join(staging, name)));
      createPrivateFile(join(staging, name), content);
    }
  }, Deno.renameSync);
}
