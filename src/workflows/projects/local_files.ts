// What the hooks remember of a project and a session lies in small files beside the store, and is no part of the record.
// It is about this machine's folders, and has to be readable while the store is not.
import { join } from "node:path";
import { stateDirectoryOf } from "../../config/state_directory.ts";
import { smallSha256 } from "../../platform/small_digest.ts";
import { removeIfPresent, statIfPresent } from "../../platform/files.ts";
import { parseJson } from "../../platform/json.ts";
import { replacePrivateFile, writePrivateFileOnce } from "../../platform/private_files.ts";

const NAME_CHARS = 20;
const DAY_MS = 86_400_000;
const KEPT_SESSION_DAYS = 30;

/** A file name for any text. */
export function nameFor(...parts: string[]): string {
  return smallSha256(parts.join("\n")).slice(0, NAME_CHARS);
}

/** A folder of JSON files below a workspace's state folder. */
export class LocalFiles {
  readonly path: string;

  constructor(readonly workspace: string, ...names: string[]) {
    this.path = join(stateDirectoryOf(workspace), ...names);
  }

  /** A state folder that was removed stays removed, so that the loss of its store is noticed. */
  get isWritable(): boolean {
    return statIfPresent(stateDirectoryOf(this.workspace)) !== undefined;
  }

  names(): string[] {
    return statIfPresent(this.path) ? [...Deno.readDirSync(this.path)].map(({ name }) => name).sort() : [];
  }

  /** In milliseconds, by the file system's clock. */
  writtenAt(name: string): number | undefined {
    return statIfPresent(join(this.path, name))?.mtime?.getTime();
  }

  read<Content>(name: string): Content | undefined {
    try {
      return parseJson(Deno.readTextFileSync(join(this.path, name))) as Content | undefined;
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return undefined;
      throw error;
    }
  }

  write(name: string, content: unknown): void {
    if (this.isWritable) replacePrivateFile(join(this.path, name), JSON.stringify(content));
  }

  /** Returns whether this call wrote it. */
  writeOnce(name: string, content: unknown): boolean {
    return this.isWritable && writePrivateFileOnce(join(this.path, name), JSON.stringify(content));
  }

  /** Sets the time of an empty file, which is cheaper than writing one. */
  touch(name: string): void {
    const now = new Date();
    if (!this.writeOnce(name, null) && this.isWritable) Deno.utimeSync(join(this.path, name), now, now);
  }

  remove(name: string): void {
    removeIfPresent(join(this.path, name));
  }
}

export function projectFiles(workspace: string, root: string): LocalFiles {
  return new LocalFiles(workspace, "projects", nameFor(root));
}

/** `session` is a name that `nameFor` gave. */
export function sessionFiles(workspace: string, session: string): LocalFiles {
  return new LocalFiles(workspace, "sessions", session);
}

/** At most once a day, because it looks at every session. */
export function forgetOldSessions(workspace: string): void {
  const sessions = new LocalFiles(workspace, "sessions");
  const isOlder = (name: string, days: number): boolean => Date.now() - (sessions.writtenAt(name) ?? 0) > days * DAY_MS;
  if (!isOlder("tidied", 1)) return;
  for (const name of sessions.names()) if (isOlder(name, KEPT_SESSION_DAYS)) sessions.remove(name);
  sessions.touch("tidied");
}
