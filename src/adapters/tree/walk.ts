import { createHash } from "node:crypto";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { checkoutAt, isLinkedWorktree } from "../../platform/repository.ts";
import type { Folder } from "./cache.ts";
import { landmarksOf, type LeftOut, type Listing, listingOf, NEVER_COUNTED, stillHolds } from "./listing.ts";
import type { Scope } from "./scope.ts";
import { type Clock, Stamps } from "./stamps.ts";
import { checkEntryCount, checkFileSize, failureAt, type ScanTime, TreeChanging } from "./unknown.ts";

export interface WalkRequest {
  /** A real path, ending in a separator. */
  root: string;
  cached: ReadonlyMap<string, Folder>;
  leftOut: LeftOut;
  clock: Clock;
  time: ScanTime;
}

/** What a walk found. Paths are relative to the root, and those of folders are empty or end in a slash. */
export interface Walked {
  /** Parents before their children, by name; then those that links lead to. */
  folders: Folder[];
  /** For a path that leads to something that already counts, the path under which it does. */
  aliases: Map<string, string>;
  /** The stamp of each link whose row describes its target. */
  linkStamps: Map<string, string>;
  /** Folders such as `.worktrees/`, where nothing that comes and goes is the project's. */
  holdOnlyWorktrees: Set<string>;
}

interface Visit {
  prefix: string;
  /** Ends in a separator. */
  real: string;
  /** The rules from above the folder. */
  scope: Scope;
  /** How many links led here. */
  linkDepth: number;
}

interface Link extends Visit {
  folder: Folder;
  row: number;
  info: Deno.FileInfo;
}

interface UnreadFile {
  folder: Folder;
  row: number;
  real: string;
  /** Whether the cache holds its present stamp, which had not settled. */
  isCached: boolean;
}

/** What lies here differs from one process to the next, and reading it may never end. */
const SYSTEM_PATH = /^\/(dev(?!\/shm\/)|proc|sys)(\/|$)/;
const LEADS_NOWHERE = ["NotFound", "NotADirectory", "FilesystemLoop", "PermissionDenied"];

/** The real path of the file or folder that a link leads to, if it leads to one. */
function targetOf(link: string): { real: string; info: Deno.FileInfo } | undefined {
  // /dev/stdout resolves to an ordinary file whenever this process's output goes to one.
  if (SYSTEM_PATH.test(resolve(dirname(link), Deno.readLinkSync(link)))) return undefined;
  try {
    const real = Deno.realPathSync(link);
    const info = Deno.lstatSync(real);
    return (info.isFile || info.isDirectory) && !SYSTEM_PATH.test(real) ? { real, info } : undefined;
  } catch (error) {
    if (LEADS_NOWHERE.includes((error as Error).name)) return undefined;
    throw error;
  }
}

/**
 * One pass over the tree: first every stamp, then the links, then the content of each file that the cache cannot vouch
 * for. Links wait, because only then is it known whether their targets count already.
 */
export class Walk implements Walked {
  /** They are fit to be cached wherever the walk stops. */
  readonly folders: Folder[] = [];
  readonly aliases = new Map<string, string>();
  readonly linkStamps = new Map<string, string>();
  readonly holdOnlyWorktrees = new Set<string>();
  /** Whether the cache would be the better for `folders`. */
  hasNews = false;
  /** Whether any stamp in `folders` is not the cache's. */
  hasNewStamps = false;
  readonly #links: Link[] = [];
  /** By real path, the first visit of each folder. */
  readonly #visited = new Map<string, { folder: Folder; linkDepth: number }>();
  readonly #unread: UnreadFile[] = [];
  #entryCount = 0;
  /** What is being looked at, to be named if that fails. */
  #path = "";

  constructor(private readonly request: WalkRequest) {}

  run(above: Scope): void {
    try {
      this.#visit({ prefix: "", real: this.request.root, scope: above, linkDepth: 0 }, true);
      // A linked folder adds its own links to the list.
      for (const link of this.#links) this.#follow(link);
      if (this.#unread.length === 0) return;
      const reader = new ContentReader(this.request.time);
      for (const file of this.#unread) this.#read(file, reader);
    } catch (error) {
      throw failureAt(this.#path, error);
    }
  }

  #lstat(path: string, real: string): Deno.FileInfo {
    this.#path = path;
    return Deno.lstatSync(real);
  }

  /** `isTop` is for the root and for a link's target. Returns whether the folder is a worktree, or holds only such. */
  #visit(visit: Visit, isTop: boolean): boolean {
    const { cached, clock, time, leftOut } = this.request;
    const { prefix, real, linkDepth } = visit;
    time.check(prefix);
    if (linkDepth > 0) {
      const counted = this.#countedFolder(real, linkDepth);
      if (counted) this.aliases.set(prefix, counted.prefix);
      if (counted || SYSTEM_PATH.test(real)) return false;
    }
    // With a slash at its end, a link that took the folder's place would be followed.
    const info = this.#lstat(prefix.slice(0, -1), isTop ? real : real.slice(0, -1));
    if (!info.isDirectory) throw new TreeChanging(prefix);
    const old = cached.get(prefix);
    const isCached = old !== undefined && old.stamps.matches(old.contents.length, info);
    const known = isCached && old.stamps.isSettled(old.contents.length) ? old.listing : undefined;
    const settled = known !== undefined || clock.hasSettled(info, isCached);

    let entries: Deno.DirEntry[] | undefined;
    const readEntries = () => entries ??= [...Deno.readDirSync(real)];
    const { hasGit, hasIgnoreFile } = known ?? landmarksOf(readEntries());
    const checkout = hasGit && !isTop ? checkoutAt(real) : undefined;
    if (checkout && isLinkedWorktree(checkout)) return true;
    let scope = checkout ? visit.scope.withCheckout(checkout) : visit.scope;
    if (hasIgnoreFile) scope = scope.withRulesFrom(`${real}.gitignore`);
    const isLeftOut = (name: string) =>
      leftOut.rules.ignores(prefix + name) || (linkDepth > 0 && this.#isLeftOut(real + name));
    const listing = known && stillHolds(known, scope, leftOut)
      ? known
      : listingOf(readEntries(), { real, prefix, isLeftOut, scope, leftOut, time });
    checkEntryCount(this.#entryCount += listing.files.length + listing.folders.length);
    time.allowFor(this.#entryCount);

    const folder = old && listing === known ? { ...old } : this.#relisted(prefix, listing, old);
    if (listing !== known) {
      folder.stamps.set(listing.files.length, info);
      folder.stamps.setSettled(listing.files.length, settled);
      this.hasNews ||= settled || !isCached;
      this.hasNewStamps ||= !isCached;
    }
    this.folders.push(folder);
    if (!this.#visited.has(real)) this.#visited.set(real, { folder, linkDepth });
    this.#stampFiles(folder, { prefix, real, scope, linkDepth });
    let onlyWorktrees = !isTop && listing.files.length === 0 && listing.folders.length > 0;
    for (const name of listing.folders) {
      const below = { prefix: `${prefix}${name}/`, real: real + name + sep, scope: scope.below(name), linkDepth };
      if (!this.#visit(below, false)) onlyWorktrees = false;
    }
    if (onlyWorktrees) this.holdOnlyWorktrees.add(prefix);
    return onlyWorktrees;
  }

  /**
   * Each of the project's own links shows its outside target under its own path. Links beyond those add only what is
   * new, which ends every cycle.
   */
  #countedFolder(real: string, linkDepth: number): Folder | undefined {
    const first = this.#visited.get(real);
    return first && (first.linkDepth === 0 || linkDepth > 1) ? first.folder : undefined;
  }

  /** By its real path, so that a link does not bring back a report or Git's own files. */
  #isLeftOut(real: string): boolean {
    const path = relative(this.request.root, real);
    const names = path.split(sep);
    if (names.some((name) => NEVER_COUNTED.has(name))) return true;
    return path !== "" && names[0] !== ".." && !isAbsolute(path) && this.request.leftOut.rules.ignores(names.join("/"));
  }

  /** A link counts by the path that it holds, unless it leads to a file that would not count otherwise. */
  #follow({ folder, row, info, prefix, real, scope, linkDepth }: Link): void {
    const name = folder.listing.files[row] ?? "";
    const path = this.#path = prefix + name;
    this.request.time.check(path);
    const found = targetOf(real + name);
    const target = found && !this.#isLeftOut(found.real) ? found : undefined;
    if (target?.info.isFile) {
      const counted = this.#countedFolder(join(dirname(target.real), sep), linkDepth + 1);
      if (!counted?.listing.files.includes(basename(target.real))) {
        const own = Stamps.blank(1);
        own.set(0, info);
        this.linkStamps.set(path, ` ${own.text(0)}`);
        return this.#stamp(folder, row, target.real, target.info);
      }
      this.aliases.set(path, counted.prefix + basename(target.real));
    }
    this.#stamp(folder, row, real + name, info);
    if (!target?.info.isDirectory) return;
    const below = { prefix: `${path}/`, real: join(target.real, sep), linkDepth: linkDepth + 1 };
    const counted = this.#countedFolder(below.real, below.linkDepth);
    if (counted) return void this.aliases.set(below.prefix, counted.prefix);
    // To Git, `node_modules/` does not match a link of that name, but whoever wrote the rule meant those files.
    if (scope.ignores(`${name}/`) && !scope.tracks(name)) return;
    this.#visit({ ...below, scope: scope.throughLink(name, target.real) }, true);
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

  #stampFiles(folder: Folder, visit: Visit): void {
    const { prefix, listing: { files } } = folder;
    for (let row = 0; row < files.length; row++) {
      if (row % 64 === 63) this.request.time.check(prefix);
      const real = visit.real + files[row];
      const info = this.#lstat(prefix + files[row], real);
      if (info.isSymlink) this.#links.push({ ...visit, folder, row, info });
      else this.#stamp(folder, row, real, info);
    }
  }

  #stamp(folder: Folder, row: number, real: string, info: Deno.FileInfo): void {
    const isCached = folder.stamps.matches(row, info);
    if (isCached && folder.stamps.isSettled(row)) return;
    if (folder.stamps === this.request.cached.get(folder.prefix)?.stamps) {
      folder.stamps = new Stamps(folder.stamps.rows.slice());
      folder.contents = [...folder.contents];
    }
    this.#unread.push({ folder, row, real, isCached });
    if (isCached) return;
    folder.stamps.set(row, info);
    folder.stamps.setSettled(row, false);
    this.hasNews = this.hasNewStamps = true;
  }

  #read({ folder, row, real, isCached }: UnreadFile, reader: ContentReader): void {
    const { prefix, listing, stamps, contents } = folder;
    const path = prefix + listing.files[row];
    this.request.time.check(path);
    const info = this.#lstat(path, real);
    const settled = this.request.clock.hasSettled(info, isCached);
    contents[row] = reader.digest(path, real, info);
    if (!stamps.matches(row, info) || !stamps.matches(row, this.#lstat(path, real))) throw new TreeChanging(path);
    stamps.setSettled(row, settled);
    this.hasNews ||= settled;
  }
}

const CHUNK_BYTES = 2 ** 20;
export const OWNER_MAY_EXECUTE = 0o100;

/** Digests files in constant memory. A digest starts with the kind: a link, an executable or another file. */
class ContentReader {
  readonly #chunk = new Uint8Array(CHUNK_BYTES);

  constructor(private readonly time: ScanTime) {}

  /** `info` is from just before. The caller makes sure that it still holds afterwards. */
  digest(path: string, real: string, info: Deno.FileInfo): string {
    const hash = createHash("sha256");
    if (info.isSymlink) return `l${hash.update(Deno.readLinkSync(real)).digest("base64url")}`;
    if (!info.isFile) throw new TreeChanging(path);
    checkFileSize(path, info.size);
    const file = Deno.openSync(real);
    try {
      for (let size = file.readSync(this.#chunk); size !== null; size = file.readSync(this.#chunk)) {
        this.time.check(path);
        hash.update(this.#chunk.subarray(0, size));
      }
    } finally {
      file.close();
    }
    return ((info.mode ?? 0) & OWNER_MAY_EXECUTE ? "x" : "f") + hash.digest("base64url");
  }
}
