import { DatabaseSync, type DatabaseSyncOptions, type StatementSync } from "node:sqlite";
import { statIfPresent } from "../../platform/files.ts";
import { Refusal } from "../../platform/refusal.ts";

function refusal(what: string): Refusal {
  return new Refusal("STORE_DAMAGED", `${what} while this program had the store open`, {
    next_action: "Have the administrator stop every server of this workspace, put the files back or use " +
      "journal restore, and run journal verify. Then start the servers again.",
  });
}

/**
 * Opens the file that `found` describes, and no other. SQLite makes an empty one in the place of a file that has just
 * gone, and its first read would delete the log, which holds the latest writes.
 */
export function openFound(path: string, found: Deno.FileInfo, options: DatabaseSyncOptions = {}): DatabaseSync {
  const database = new DatabaseSync(path, options);
  if (statIfPresent(path)?.ino === found.ino) return database;
  database.close();
  throw refusal(`${path} was deleted, moved or replaced`);
}

/**
 * SQLite goes on using files that were deleted, moved or overwritten, and would acknowledge writes that no one can find.
 * This only asks for their metadata: closing a second handle on one would drop SQLite's locks.
 */
export class FileWatch {
  readonly #path: string;
  readonly #database: DatabaseSync;
  readonly #inodes = new Map<string, number | null | undefined>();
  readonly #lastEventQuery: StatementSync;
  #lastSeen: Deno.FileInfo;
  #schemaVersion: number;
  #lastEvent: number;

  /** `opened` describes the database's file just before it was opened. */
  constructor(path: string, database: DatabaseSync, opened: Deno.FileInfo) {
    this.#path = path;
    this.#database = database;
    this.#lastSeen = opened;
    this.#schemaVersion = this.#readSchemaVersion();
    this.#inodes.set(path, opened.ino);
    for (const log of [`${path}-wal`, `${path}-shm`]) this.#inodes.set(log, statIfPresent(log)?.ino);
    this.#lastEventQuery = database.prepare("select max(rowid) as last from events");
    this.#lastEvent = this.lastEvent();
  }

  #readSchemaVersion(): number {
    return Number(this.#database.prepare("PRAGMA schema_version").get()?.schema_version);
  }

  /** Where the events end, as the present transaction sees them. */
  lastEvent(): number {
    return Number(this.#lastEventQuery.get()?.last);
  }

  /** Call it before a write is acknowledged: the files may have gone while it was made. */
  confirmCommit(lastEvent: number): void {
    this.requireSameFiles();
    this.#lastEvent = lastEvent;
  }

  /** Refuses unless each path still leads to the file that is open. */
  requireSameFiles(): void {
    for (const [path, inode] of this.#inodes) {
      const now = statIfPresent(path);
      if (now?.ino !== inode) throw refusal(`${path} was ${now ? "replaced" : "deleted or moved"}`);
    }
  }

  /**
   * Copying over the file keeps its inode. SQLite's own changes never lose an event, and shrink the file only after a
   * VACUUM, which raises the schema version.
   */
  requireSameContent(): void {
    const now = statIfPresent(this.#path);
    const { size, mtime } = this.#lastSeen;
    if (!now || (now.size === size && now.mtime?.getTime() === mtime?.getTime())) return;
    if (now.size === 0) throw refusal(`${this.#path} was emptied`);
    // Cached pages would answer for the file as it was.
    this.#database.exec("PRAGMA shrink_memory");
    const schemaVersion = this.#readSchemaVersion();
    const wasCut = now.size < size && schemaVersion <= this.#schemaVersion;
    if (wasCut || this.lastEvent() < this.#lastEvent) {
      throw refusal(`${this.#path} was overwritten`);
    }
    if (now.size < size) this.#schemaVersion = schemaVersion;
    this.#lastSeen = now;
  }
}
