import { posix } from "node:path";
import { folderAndAncestors, joinPath, pathInTree } from "./paths.ts";

/** How many files one manifest may pull in, and how many groups or services one of them may build on. */
export const MAX_INCLUDES = 100;

export type Parser<Content> = (bytes: Uint8Array) => Content;

export interface ParsedFile<Content> {
  path: string;
  folder: string;
  content: Content;
}

/**
 * The regular files that the walk found. A manifest reaches other files only through this list, so it cannot lead to
 * one outside the root, behind a link, or ignored.
 */
export class TreeFiles {
  readonly #paths: Set<string>;
  #folders?: Set<string>;
  readonly #readBytes: (path: string) => Uint8Array;
  readonly #parsed = new Map<Parser<unknown>, Map<string, unknown>>();
  readonly byName: Map<string, string[]>;
  /** The files that some manifest has included so far. */
  readonly included = new Set<string>();

  constructor(
    readonly paths: string[],
    readBytes: (path: string) => Uint8Array,
    readonly isUnseen: (path: string) => boolean = () => false,
  ) {
    this.#paths = new Set(paths);
    this.#readBytes = readBytes;
    this.byName = Map.groupBy(paths, (path) => posix.basename(path));
  }

  has(path: string): boolean {
    return this.#paths.has(path);
  }

  /** Whether a file or folder is there. Undefined for a place that the scan does not see. */
  exists(path: string | undefined): boolean | undefined {
    if (path === undefined) return undefined;
    this.#folders ??= new Set(this.paths.flatMap((one) => [...folderAndAncestors(posix.dirname(one))]));
    if (this.has(path) || this.#folders.has(path)) return true;
    return this.isUnseen(path) ? undefined : false;
  }

  /** Undefined if the file is missing or broken. It is parsed once, however many members inherit from it. */
  parse<Content>(path: string, parser: Parser<Content>): ParsedFile<Content> | undefined {
    if (!this.has(path)) return undefined;
    const known = this.#parsed.get(parser) ?? new Map<string, unknown>();
    this.#parsed.set(parser, known);
    if (!known.has(path)) {
      try {
        known.set(path, parser(this.#readBytes(path)));
      } catch {
        // The manifest that needed it reports what stays unresolved.
        known.set(path, undefined);
      }
    }
    const content = known.get(path) as Content | undefined;
    return content === undefined ? undefined : { path, folder: posix.dirname(path), content };
  }

  /** The files of one name in a folder and above it, nearest first. */
  above(folder: string, fileName: string): string[] {
    return [...folderAndAncestors(folder)].map((one) => joinPath(one, fileName)).filter((path) => this.has(path));
  }
}

/** One manifest's place in the tree, and what its reader could not resolve. */
export class ManifestSource {
  readonly folder: string;
  readonly fileName: string;
  /** Each is a phrase such as "the version of Serilog". */
  readonly unresolved = new Set<string>();
  readonly #includes = new Set<string>();

  constructor(readonly path: string, readonly tree: TreeFiles) {
    this.folder = posix.dirname(path);
    this.fileName = posix.basename(path);
  }

  /** The nearest file of this name, beside the manifest or above it, whose content is accepted. */
  nearest<Content>(
    fileName: string,
    parser: Parser<Content>,
    accepts: (content: Content) => unknown = () => true,
  ): ParsedFile<Content> | undefined {
    for (const path of this.tree.above(this.folder, fileName)) {
      const file = this.tree.parse(path, parser);
      if (file && accepts(file.content)) return file;
    }
  }

  /** The file that a path written in `folder` names. If it cannot be read, that is noted as unresolved. */
  include<Content>(folder: string, written: string, parser: Parser<Content>): ParsedFile<Content> | undefined {
    const path = pathInTree(folder, written);
    if (this.#includes.add(path ?? written).size > MAX_INCLUDES) {
      this.unresolved.add(`includes past the first ${MAX_INCLUDES}`);
      return undefined;
    }
    const file = path === undefined ? undefined : this.tree.parse(path, parser);
    if (file) this.tree.included.add(file.path);
    else this.unresolved.add(`the file ${written}`);
    return file;
  }
}

/** For a manifest that is read with no tree around it. */
export function loneSource(fileName: string): ManifestSource {
  return new ManifestSource(fileName, new TreeFiles([], () => new Uint8Array()));
}
