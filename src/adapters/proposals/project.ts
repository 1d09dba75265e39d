import { join } from "node:path";
import ignore from "ignore";
import { foldersUpFrom, MAX_DOCUMENT_BYTES, readBounded, statIfPresent } from "../../platform/files.ts";
import { Refusal } from "../../platform/refusal.ts";
import { checkoutOf } from "../../platform/repository.ts";
import { decodeText } from "../../platform/text.ts";

const MAX_LISTED_ENTRIES = 20_000;
const NOT_SOURCE = /^(\..*|node_modules|vendor|target|dist|build|venv|site-packages)$/;

/** The nearest files first, since a sample is enough to show how tests are named. No link is followed. */
function sampleOfFiles(root: string): string[] {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const { name, isDirectory } of entriesOf(join(root, folder))) {
      if (files.length + folders.length > MAX_LISTED_ENTRIES) return files;
      if (NOT_SOURCE.test(name)) continue;
      if (isDirectory) folders.push(`${folder}${name}/`);
      else files.push(folder + name);
    }
  }
  return files;
}

/** A container's data folder is often closed to its user, and holds no tests. */
function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return [];
    throw error;
  }
}

/** For `.gitignore` patterns. */
export function matcherOf(patterns: string[]): (file: string) => boolean {
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (file) => matcher.ignores(file);
}

/** A project's root folder, for reading. */
export class Project {
  readonly names: string[];
  /** The paths that were read or looked for. While they stay as they are, so do the proposals. */
  readonly consulted = new Set<string>();
  #sample?: string[];

  constructor(readonly root: string) {
    this.names = entriesOf(root).filter(({ isDirectory }) => !isDirectory).map(({ name }) => name).sort();
  }

  /** A sample of its files, by relative path. */
  get files(): string[] {
    return this.#sample ??= sampleOfFiles(this.root);
  }

  has(path: string): boolean {
    this.consulted.add(path);
    try {
      return Deno.statSync(join(this.root, path)).isFile;
    } catch {
      return false;
    }
  }

  filesIn(folder: string): string[] {
    this.consulted.add(folder);
    const path = join(this.root, folder);
    return statIfPresent(path)?.isDirectory ? entriesOf(path).map(({ name }) => `${folder}/${name}`) : [];
  }

  /** The first of these files that the root holds. */
  find(...names: string[]): string | undefined {
    return names.find((name) => this.names.includes(name));
  }

  /** Like `find`, but up to the top of the repository, where a workspace keeps its members' lock file. */
  findNearest(...names: string[]): string | undefined {
    const top = checkoutOf(this.root)?.root ?? this.root;
    for (const folder of foldersUpFrom(this.root)) {
      const found = names.find((name) => statIfPresent(join(folder, name)));
      if (found || folder === top) return found;
    }
  }

  /** Nothing, if there is no such file. */
  read<Parsed>(name: string | undefined, parse: (bytes: Uint8Array) => Parsed): Parsed | undefined {
    if (name === undefined || !this.find(name)) return undefined;
    this.consulted.add(name);
    const path = join(this.root, name);
    const details = { next_action: "Correct that file and run the command again, or write packr.jsonc by hand." };
    const bytes = readBounded(path, MAX_DOCUMENT_BYTES, "SOURCE_UNAVAILABLE");
    try {
      return parse(bytes);
    } catch {
      // Parsers quote the text that they fail on, which may be a secret.
      throw new Refusal("INVALID_INPUT", `${path} could not be parsed, so nothing was written`, details);
    }
  }

  text(name: string | undefined): string {
    return this.read(name, decodeText) ?? "";
  }

  /** For a file that only adds to what the manifests show, so that a fault in it stops nothing. */
  readIfSound<Parsed>(path: string, parse: (bytes: Uint8Array) => Parsed): Parsed | undefined {
    if (!this.has(path)) return undefined;
    try {
      return parse(readBounded(join(this.root, path), MAX_DOCUMENT_BYTES, "SOURCE_UNAVAILABLE"));
    } catch {
      return undefined;
    }
  }

  textIfSound(path: string): string {
    return this.readIfSound(path, decodeText) ?? "";
  }

  /** Those of these `.gitignore` patterns that some file matches. */
  matching(...patterns: string[]): string[] {
    return patterns.filter((pattern) => this.files.some(matcherOf([pattern])));
  }
}
