import { join } from "node:path";
import { sha256 } from "../../platform/digest.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { type FolderCache, readCacheFile, writeCacheFile } from "./cache.ts";
import type { Listing } from "./listing.ts";
import { Stamps } from "./stamps.ts";
import type { Walked } from "./walk.ts";

/** Links can give one file any number of paths. Past these bounds patterns choose every file, which misses no edit. */
const MAX_LINKS_TRIED = 1000;
const MAX_LINKED_PATHS_TRIED = 100_000;

export interface TreeFile {
  /** A digest, which covers the executable bit. */
  content: string;
  /**
   * Differs once the file was written, replaced or renamed. The runtime gives the time of change in whole seconds, so
   * what restores the modification time within the second of the file's last change is missed.
   */
  stamp: string;
  /** For a link that counts by its target's content, that of the target. */
  modifiedAtMs: number;
}

/**
 * Patterns are those of .gitignore, relative to the root; without any, all files are meant.
 * They also choose a file that they match by way of a link.
 */
export interface Tree {
  /** Of paths, contents and executable bits. */
  digest(patterns?: string[]): { digest: string; files: number };
  /** By relative path, with forward slashes. */
  files(patterns?: string[]): ReadonlyMap<string, Readonly<TreeFile>>;
  /**
   * By relative path, with a slash at its end. `stamp` differs whenever an entry was added, removed or renamed, even an
   * ignored one. `names` is a digest of the names of all entries.
   */
  folders(): Map<string, { names: string; stamp: string }>;
  /**
   * Differs once Git has moved this checkout's files, as by a stash, switch, reset, merge or rebase, even if they are
   * back. A commit or a fetch leaves it as it was. Empty outside Git.
   */
  gitStamp(): string;
  /** The tree that a scan would give with these contents, by path, and without the files that have none. It has no stamps. */
  withContents(contents: ReadonlyMap<string, string | undefined>): Tree;
}

/** For `a/b/c`, `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  return path.matchAll(/\//g).map(({ index }) => path.slice(0, index)).toArray();
}

/** By patterns, as JSON. */
type Digests = Map<string, { digest: string; files: number }>;

const MAX_KEPT_DIGESTS = 32;
const MAX_KEPT_FILE_LISTS = 4;
/** They go when their cache does, which bounds them. */
const digestsByCache = new WeakMap<FolderCache, { routes: string; digests: Digests }>();

/** The digests worked out so far, if the walk found just the paths and contents of the cache, in the same order. */
export function digestsOf({ folders, aliases }: Walked, cache: FolderCache): Digests {
  const cached = cache.folders.values();
  const isAsCached = folders.length === cache.folders.size && folders.every(({ prefix, listing, contents }) => {
    const old = cached.next().value;
    return old?.prefix === prefix && old.listing === listing && old.contents === contents;
  });
  if (!isAsCached) return new Map();
  const routes = sha256(JSON.stringify([...aliases]));
  const known = digestsByCache.get(cache);
  if (known?.routes === routes) return known.digests;
  const digests: Digests = new Map();
  digestsByCache.set(cache, { routes, digests });
  return digests;
}

export class ScannedTree implements Tree {
  #pathsKey?: string;
  /** By patterns, as JSON. One event asks many times, and in a large project an answer costs as much as half a scan. */
  readonly #files = new Map<string, Map<string, TreeFile>>();

  constructor(
    private readonly walked: Walked,
    private readonly stampOfGit: string,
    private readonly cacheDirectory: string | undefined,
    private readonly digests: Digests,
  ) {}

  digest(patterns?: string[]): { digest: string; files: number } {
    const key = JSON.stringify(patterns ?? null);
    const digest = this.digests.get(key) ?? this.#digestOf(patterns);
    if (this.digests.size < MAX_KEPT_DIGESTS) this.digests.set(key, digest);
    return { ...digest };
  }

  #digestOf(patterns: string[] | undefined): { digest: string; files: number } {
    const selection = patterns && this.#selectionBy(patterns);
    let text = "";
    let files = 0;
    let first = 0;
    for (const { prefix, listing, contents } of this.walked.folders) {
      const selected = (all: string[]) => selection ? all.filter((_, row) => selection[first + row]) : all;
      const names = selected(listing.files);
      if (names.length > 0) text += `${prefix}\0${names.join("/")}\0${selected(contents).join("")}\0`;
      files += names.length;
      first += contents.length;
    }
    return { digest: sha256(text), files };
  }

  files(patterns?: string[]): Map<string, TreeFile> {
    const key = JSON.stringify(patterns ?? null);
    const files = this.#files.get(key) ?? this.#filesOf(patterns);
    if (this.#files.size < MAX_KEPT_FILE_LISTS) this.#files.set(key, files);
    return files;
  }

  #filesOf(patterns: string[] | undefined): Map<string, TreeFile> {
    const selection = patterns && this.#selectionBy(patterns);
    const files = new Map<string, TreeFile>();
    let position = 0;
    for (const { prefix, listing, contents, stamps } of this.walked.folders) {
      contents.forEach((content, row) => {
        if (selection && !selection[position++]) return;
        const path = prefix + listing.files[row];
        const stamp = stamps.text(row) + (this.walked.linkStamps.get(path) ?? "");
        files.set(path, { content, stamp, modifiedAtMs: stamps.modifiedAtMs(row) });
      });
    }
    return files;
  }

  folders(): Map<string, { names: string; stamp: string }> {
    const { folders, holdOnlyWorktrees } = this.walked;
    return new Map(
      folders.filter(({ prefix }) => !holdOnlyWorktrees.has(prefix)).map(({ prefix, listing, stamps }) => [
        prefix,
        { names: listing.namesDigest, stamp: listing.namesDigest + stamps.text(listing.files.length) },
      ]),
    );
  }

  gitStamp(): string {
    return this.stampOfGit;
  }

  withContents(changes: ReadonlyMap<string, string | undefined>): Tree {
    const contents = new Map(this.files().entries().map(([path, { content }]) => [path, content]));
    for (const [path, content] of changes) content ? contents.set(path, content) : contents.delete(path);
    const paths = Map.groupBy(contents.keys(), (path) => path.slice(0, path.lastIndexOf("/") + 1));
    // A walk takes each folder before its children, by name, and those that links lead to last.
    const linked = new Set(paths.keys().filter((prefix) => foldersOf(prefix).some((above) => contents.has(above))));
    const own = new Set(paths.keys()).difference(linked).values().map((prefix) => prefix.replaceAll("/", "\0"));
    const folders = [...own.toArray().sort().map((key) => key.replaceAll("\0", "/")), ...linked].map((prefix) => {
      const files = (paths.get(prefix) ?? []).map((path) => path.slice(prefix.length)).sort();
      return {
        prefix,
        listing: { ...this.walked.folders[0]?.listing as Listing, files },
        contents: files.map((name) => contents.get(prefix + name) as string),
        stamps: Stamps.blank(files.length + 1),
      };
    });
    const { aliases, linkStamps, holdOnlyWorktrees } = this.walked;
    return new ScannedTree({ folders, aliases, linkStamps, holdOnlyWorktrees }, this.stampOfGit, undefined, new Map());
  }

  /** A byte for each file, 1 if it matches. Matching is slow and depends on the paths alone, so it is cached by them. */
  #selectionBy(patterns: string[]): Uint8Array {
    const patternsKey = sha256(JSON.stringify(patterns));
    this.#pathsKey ??= sha256(
      this.walked.folders.map(({ prefix, listing }) => `${prefix}\0${listing.files.join("/")}\0`).join("") +
        JSON.stringify([...this.walked.aliases]),
    );
    const path = this.cacheDirectory && join(this.cacheDirectory, `selection-${patternsKey.slice(0, 16)}`);
    const subject = `selection 2 ${patternsKey} ${this.#pathsKey}`;
    const cached = path && readCacheFile(path, subject);
    if (cached) return cached;
    const selection = select(this.walked, patterns);
    if (path) writeCacheFile(path, subject, selection, { isDurable: false });
    return selection;
  }
}

/** Chooses each file that matches by its own path, or by any path that leads to it through links. */
function select({ folders, aliases }: Walked, patterns: string[]): Uint8Array {
  const rules = rulesOf(patterns);
  const paths = folders.flatMap(({ prefix, listing }) => listing.files.map((name) => prefix + name));
  const chosen = new Set(paths.filter((path) => rules.ignores(path)));
  const folderAliases = [...aliases].filter(([alias]) => alias.endsWith("/"));
  // The list grows as it is read. `through` holds the links taken so far, so that a cycle is gone round once.
  const routes = folderAliases.map(([alias, target]) => ({ spelled: alias, target, through: [alias] }));
  let pathsTried = 0;
  for (const { spelled, target, through } of routes) {
    const below = folders.filter(({ prefix }) => prefix.startsWith(target))
      .flatMap(({ prefix, listing }) => listing.files.map((name) => prefix + name));
    pathsTried += below.length;
    if (routes.length > MAX_LINKS_TRIED || pathsTried > MAX_LINKED_PATHS_TRIED) {
      return new Uint8Array(paths.length).fill(1);
    }
    for (const path of below) if (rules.ignores(spelled + path.slice(target.length))) chosen.add(path);
    for (const [alias, next] of folderAliases) {
      if (!alias.startsWith(target) || through.includes(alias)) continue;
      routes.push({ spelled: spelled + alias.slice(target.length), target: next, through: [...through, alias] });
    }
  }
  for (const [alias, target] of aliases) if (chosen.has(alias)) chosen.add(target);
  return Uint8Array.from(paths, (path) => Number(chosen.has(path)));
}
