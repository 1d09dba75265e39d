import { createHash } from "node:crypto";
import type { Folder } from "./cache.ts";
import { landmarksOf, type LeftOut, type Listing, listingOf, stillHolds } from "./listing.ts";
import type { Scope } from "./scope.ts";
import { type Clock, Stamps } from "./stamps.ts";
import { checkEntryCount, checkFileSize, type Deadline, failureAt, TreeChanging } from "./unknown.ts";

export interface WalkRequest {
  /** A real path, ending in a separator. */
  root: string;
  cached: Map<string, Folder>;
  leftOut: LeftOut;
  clock: Clock;
  deadline: Deadline;
}

interface UnreadFile {
  folder: Folder;
  row: number;
  /** Whether the cache holds its present stamp, which had not settled. */
  isCached: boolean;
}

/** One pass over the tree: first every stamp, then the content of each file that the cache cannot vouch for. */
export class Walk {
  /** Parents before their children, by name. They are fit to be cached wherever the walk stops. */
  readonly folders: Folder[] = [];
  /** Whether the cache would be the better for `folders`. */
  hasNews = false;
  readonly #unread: UnreadFile[] = [];
  #entryCount = 0;
  /** What is being looked at, to be named if that fails. */
  #path = "";

  constructor(private readonly request: WalkRequest) {}

  run(above: Scope): void {
    try {
      this.#visit("", above);
      if (this.#unread.length === 0) return;
      const reader = new ContentReader(this.request.root, this.request.deadline);
      for (const file of this.#unread) this.#read(file, reader);
    } catch (error) {
      throw failureAt(this.#path, error);
    }
  }

  #lstat(path: string): Deno.FileInfo {
    this.#path = path;
    return Deno.lstatSync(this.request.root + path);
  }

  #visit(prefix: string, inherited: Scope): void {
    const { root, cached, clock, deadline, leftOut } = this.request;
    deadline.check(prefix);
    // With a slash at its end, a link that took the folder's place would be followed.
    const info = this.#lstat(prefix.slice(0, -1));
    if (!info.isDirectory) throw new TreeChanging(prefix);
    const old = cached.get(prefix);
    const isCached = old !== undefined && old.stamps.matches(old.contents.length, info);
    const known = isCached && old.stamps.isSettled(old.contents.length) ? old.listing : undefined;
    const settled = known !== undefined || clock.hasSettled(info, isCached);

    let entries: Deno.DirEntry[] | undefined;
    const readEntries = () => entries ??= [...Deno.readDirSync(root + prefix)];
    const { hasGit, hasIgnoreFile } = known ?? landmarksOf(readEntries());
    let scope = hasGit && prefix ? inherited.withCheckoutAt(root + prefix) : inherited;
    if (hasIgnoreFile) scope = scope.withRulesFrom(`${root}${prefix}.gitignore`);
    const listing = known && stillHolds(known, scope, leftOut)
      ? known
      : listingOf(readEntries(), { root, prefix, scope, leftOut, deadline });
    checkEntryCount(this.#entryCount += listing.files.length + listing.folders.length);

    const folder = old && listing === known ? old : this.#relisted(prefix, listing, old);
    if (folder !== old) {
      folder.stamps.set(listing.files.length, info);
      folder.stamps.setSettled(listing.files.length, settled);
      this.hasNews ||= settled || !isCached;
    }
    this.folders.push(folder);
    this.#stampFiles(folder);
    for (const name of listing.folders) this.#visit(`${prefix}${name}/`, scope.below(name));
  }

  /** Keeps what is known of the files that are still there. */
  #relisted(prefix: string, listing: Listing, old: Folder | undefined): Folder {
    const stamps = Stamps.blank(listing.files.length + 1);
    const oldRows = new Map(old?.listing.files.map((name, row) => [name, row]));
    const contents = listing.files.map((name, row) => {
      const oldRow = oldRows.get(name);
      if (!old || oldRow === undefined) return "";
      stamps.copy(row, old.stamps, oldRow);
      return old.contents[oldRow] ?? "";
    });
    return { prefix, listing, contents, stamps };
  }

  #stampFiles(folder: Folder): void {
    const { prefix, listing: { files }, stamps } = folder;
    for (let row = 0; row < files.length; row++) {
      if (row % 64 === 63) this.request.deadline.check(prefix);
      const info = this.#lstat(prefix + files[row]);
      const isCached = stamps.matches(row, info);
      if (isCached && stamps.isSettled(row)) continue;
      this.#unread.push({ folder, row, isCached });
      if (isCached) continue;
      stamps.set(row, info);
      stamps.setSettled(row, false);
      this.hasNews = true;
    }
  }

  #read({ folder: { prefix, listing, stamps, contents }, row, isCached }: UnreadFile, reader: ContentReader): void {
    const path = prefix + listing.files[row];
    this.request.deadline.check(path);
    const info = this.#lstat(path);
    const settled = this.request.clock.hasSettled(info, isCached);
    contents[row] = reader.digest(path, info);
    if (!stamps.matches(row, info) || !stamps.matches(row, this.#lstat(path))) throw new TreeChanging(path);
    stamps.setSettled(row, settled);
    this.hasNews ||= settled;
  }
}

const CHUNK_BYTES = 2 ** 20;
const OWNER_MAY_EXECUTE = 0o100;

/** Digests files in constant memory. A digest starts with the kind: a link, an executable or another file. */
class ContentReader {
  readonly #chunk = new Uint8Array(CHUNK_BYTES);

  constructor(private readonly root: string, private readonly deadline: Deadline) {}

  /** `info` is from just before. The caller makes sure that it still holds afterwards. */
  digest(path: string, info: Deno.FileInfo): string {
    const hash = createHash("sha256");
    if (info.isSymlink) return `l${hash.update(Deno.readLinkSync(this.root + path)).digest("base64url")}`;
    if (!info.isFile) throw new TreeChanging(path);
    checkFileSize(path, info.size);
    const file = Deno.openSync(this.root + path);
    try {
      for (let size = file.readSync(this.#chunk); size !== null; size = file.readSync(this.#chunk)) {
        this.deadline.check(path);
        hash.update(this.#chunk.subarray(0, size));
      }
    } finally {
      file.close();
    }
    return ((info.mode ?? 0) & OWNER_MAY_EXECUTE ? "x" : "f") + hash.digest("base64url");
  }
}
