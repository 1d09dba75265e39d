import { join } from "node:path";
import { sha256 } from "../../platform/digest.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { type Folder, readCacheFile, writeCacheFile } from "./cache.ts";

/** Patterns are those of .gitignore, relative to the root; without any, all files are meant. */
export interface Tree {
  /** Of paths, contents and executable bits. */
  digest(patterns?: string[]): { digest: string; files: number };
  /**
   * By relative path, with forward slashes. `content` covers the executable bit. `stamp` differs once the file was
   * written, replaced or renamed, unless that left its size, inode and times as they were: see stamps.ts.
   */
  files(patterns?: string[]): Map<string, { content: string; stamp: string }>;
  /** Differs whenever an entry was added to, removed from or renamed in any scanned folder, even an ignored entry. */
  foldersStamp(): string;
}

export class ScannedTree implements Tree {
  #pathsKey?: string;

  constructor(private readonly folders: Folder[], private readonly cacheDirectory: string | undefined) {}

  digest(patterns?: string[]): { digest: string; files: number } {
    const selection = patterns && this.#selectionBy(patterns);
    let text = "";
    let files = 0;
    let first = 0;
    for (const { prefix, listing, contents } of this.folders) {
      const selected = (all: string[]) => selection ? all.filter((_, row) => selection[first + row]) : all;
      const names = selected(listing.files);
      if (names.length > 0) text += `${prefix}\0${names.join("/")}\0${selected(contents).join("")}\0`;
      files += names.length;
      first += contents.length;
    }
    return { digest: sha256(text), files };
  }

  files(patterns?: string[]): Map<string, { content: string; stamp: string }> {
    const selection = patterns && this.#selectionBy(patterns);
    const files = new Map<string, { content: string; stamp: string }>();
    let position = 0;
    for (const { prefix, listing, contents, stamps } of this.folders) {
      contents.forEach((content, row) => {
        if (!selection || selection[position++]) {
          files.set(prefix + listing.files[row], { content, stamp: stamps.text(row) });
        }
      });
    }
    return files;
  }

  foldersStamp(): string {
    return sha256(
      this.folders.map(({ prefix, listing, stamps }) =>
        `${prefix}\0${listing.namesDigest}${stamps.text(listing.files.length)}\0`
      ).join(""),
    );
  }

  /** A byte for each file, 1 if it matches. Matching is slow and depends on the paths alone, so it is cached by them. */
  #selectionBy(patterns: string[]): Uint8Array {
    const patternsKey = sha256(JSON.stringify(patterns));
    this.#pathsKey ??= sha256(
      this.folders.map(({ prefix, listing }) => `${prefix}\0${listing.files.join("/")}\0`).join(""),
    );
    const path = this.cacheDirectory && join(this.cacheDirectory, `selection-${patternsKey.slice(0, 16)}`);
    const subject = `selection 1 ${patternsKey} ${this.#pathsKey}`;
    const cached = path && readCacheFile(path, subject);
    if (cached) return cached;
    const rules = rulesOf(patterns);
    const selection = Uint8Array.from(
      this.folders.flatMap(({ prefix, listing }) => listing.files.map((name) => Number(rules.ignores(prefix + name)))),
    );
    if (path) writeCacheFile(path, subject, selection);
    return selection;
  }
}
