// A workspace's `.packr` folder: what lies where in it, and the small files that it holds beside the store. Those are
// about this machine, are no part of the record, and can be read and written while the store cannot.
import { dirname, join } from "node:path";
import { entriesIfPresent, removeIfPresent, statIfPresent, textIfPresent, unlessGone } from "../platform/files.ts";
import { parseJson } from "../platform/json.ts";
import {
  ensureDirectory,
  ensurePrivateFile,
  replacePrivateFile,
  requirePrivateDirectory,
  requirePrivateFile,
  writePrivateFileOnce,
} from "../platform/private_files.ts";
import { Refusal } from "../platform/refusal.ts";
import { smallSha256 } from "../platform/small_digest.ts";

export function stateDirectoryOf(root: string): string {
  return join(root, ".packr");
}

export function databasePathOf(root: string): string {
  return join(stateDirectoryOf(root), "journal.db");
}

/** Where a store is copied before its format changes. */
export function backupDirectoryOf(root: string): string {
  return join(stateDirectoryOf(root), "backups");
}

function idPathOf(root: string): string {
  return join(stateDirectoryOf(root), "workspace_id");
}

function ignoreFileOf(root: string): string {
  return join(stateDirectoryOf(root), ".gitignore");
}

/** The files that `prepareState` writes, if they are missing. */
export function preparedFilesOf(root: string): string[] {
  return [ignoreFileOf(root), idPathOf(root)];
}

/** The ID that the folder was first registered with. */
export function storedIdOf(root: string): string | undefined {
  return textIfPresent(idPathOf(root));
}

/** For whatever takes a missing folder as a mistyped path, or a moved project. */
export function requireFolder(root: string): void {
  if (!statIfPresent(root)) throw new Refusal("WORKSPACE_NOT_FOUND", `${root} does not exist`);
}

/** Checks whatever state there is, and writes nothing. What is missing or empty is for the store to refuse. */
export function checkState(root: string, workspaceId: string | undefined): void {
  unlessGone(() => {
    requirePrivateDirectory(stateDirectoryOf(root), Deno.statSync(stateDirectoryOf(root)));
    if (Deno.statSync(databasePathOf(root)).size > 0) requirePrivateFile(databasePathOf(root));
  });
  const expected = storedIdOf(root);
  if (workspaceId === undefined || expected === undefined || expected === workspaceId) return;
  const message = `${root} is registered as "${expected}", not as "${workspaceId}"`;
  throw new Refusal("WORKSPACE_ID_MISMATCH", message, { expected, actual: workspaceId });
}

/** Creates what is missing. The first ID that a workspace is given stays its ID. */
export function prepareState(root: string, workspaceId: string | undefined): void {
  ensureDirectory(stateDirectoryOf(root));
  requirePrivateDirectory(stateDirectoryOf(root));
  writePrivateFileOnce(ignoreFileOf(root), "*\n");
  if (workspaceId !== undefined) writePrivateFileOnce(idPathOf(root), workspaceId);
  checkState(root, workspaceId);
}

export type HostActivity = "hook" | "server-start" | "tool-call";

/** The time of this empty file is when the host last did that. It costs a hook two system calls, and needs no store. */
function markerOf(root: string, host: string, activity: HostActivity): string {
  return join(stateDirectoryOf(root), "hosts", `${host}.${activity}`);
}

export function noteHostActivity(root: string, host: string, activity: HostActivity): void {
  const marker = markerOf(root, host, activity);
  const now = new Date();
  try {
    if (!statIfPresent(marker)) {
      ensureDirectory(dirname(marker), stateDirectoryOf(root));
      ensurePrivateFile(marker);
    }
    Deno.utimeSync(marker, now, now);
  } catch {
    // Only `doctor` reads the marker, so a full disk here must not stop the hook or the call.
  }
}

export function lastHostActivity(root: string, host: string, activity: HostActivity): Date | undefined {
  return statIfPresent(markerOf(root, host, activity))?.mtime ?? undefined;
}

const NAME_CHARS = 20;

/** A file name, or a key, for any text. */
export function nameFor(...parts: string[]): string {
  return smallSha256(parts.join("\n")).slice(0, NAME_CHARS);
}

/**
 * This machine's key for digests of what agents type. One is made up for a state folder that has gone, which stays gone.
 */
export function wordKeyOf(root: string): { id: string; secret: string } {
  const path = join(stateDirectoryOf(root), "word_key");
  const fresh = crypto.randomUUID();
  const secret =
    unlessGone(() =>
      writePrivateFileOnce(path, fresh, { below: stateDirectoryOf(root) }) ? fresh : Deno.readTextFileSync(path)
    ) ?? fresh;
  return { id: nameFor(secret), secret };
}

/**
 * A folder of JSON files below a workspace's state folder. A state folder that was removed stays removed, even in
 * mid-write, so that the loss of its store is noticed.
 */
export class LocalFiles {
  readonly path: string;

  constructor(readonly workspace: string, ...names: string[]) {
    this.path = join(stateDirectoryOf(workspace), ...names);
  }

  /** False if the state folder has gone. */
  makeFolder(): boolean {
    unlessGone(() => ensureDirectory(this.path, stateDirectoryOf(this.workspace)));
    return statIfPresent(this.path) !== undefined;
  }

  /** In order, without the files that are still being written. */
  names(): string[] {
    return entriesIfPresent(this.path).map(({ name }) => name).filter((name) => !name.startsWith(".")).sort();
  }

  /** In milliseconds, by the file system's clock. */
  writtenAt(name: string): number | undefined {
    return statIfPresent(join(this.path, name))?.mtime?.getTime();
  }

  /** In milliseconds. One that is missing is older than any other. */
  ageOf(name: string): number {
    return Date.now() - (this.writtenAt(name) ?? 0);
  }

  /** Undefined if it is missing or damaged. */
  read<Content>(name: string): Content | undefined {
    return unlessGone(() => parseJson(Deno.readTextFileSync(join(this.path, name))) as Content | undefined);
  }

  write(name: string, content: unknown, { isDurable = false } = {}): void {
    if (!this.makeFolder()) return;
    unlessGone(() => replacePrivateFile(join(this.path, name), JSON.stringify(content), { isDurable }));
  }

  /** Returns what the file holds afterwards, which is the content of the first of several racing writers. */
  writeOnce<Content>(name: string, content: Content): Content | undefined {
    const options = { below: stateDirectoryOf(this.workspace), isDurable: false };
    const isFirst = unlessGone(() => writePrivateFileOnce(join(this.path, name), JSON.stringify(content), options));
    return isFirst ? content : this.read<Content>(name);
  }

  remove(name: string): void {
    removeIfPresent(join(this.path, name));
  }

  removeOlderThan(ms: number): void {
    for (const name of this.names()) if (this.ageOf(name) > ms) this.remove(name);
  }
}

export const FOLDER_NOTE = "folder";

/** Says which folder a project's caches are about, so that they can go when it has. */
export interface CachedFolder {
  path: string;
  device: number | undefined;
}

class ProjectCaches extends LocalFiles {
  constructor(workspace: string, readonly root: string, names: string[]) {
    super(workspace, "projects", nameFor(root), ...names);
  }

  override makeFolder(): boolean {
    const top = new LocalFiles(this.workspace, "projects", nameFor(this.root));
    if (top.writtenAt(FOLDER_NOTE) === undefined) {
      top.write(FOLDER_NOTE, { path: this.root, device: statIfPresent(this.root)?.dev } satisfies CachedFolder);
    }
    return super.makeFolder();
  }
}

/** The caches of one project. */
export function projectCaches(workspace: string, root: string, ...names: string[]): LocalFiles {
  return new ProjectCaches(workspace, root, names);
}
