import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isInside } from "../../../platform/paths.ts";
import { messageOf, Refusal } from "../../../platform/refusal.ts";
import { decodeText } from "../../../platform/text.ts";
import { parseDescriptionFile } from "./parse.ts";
import { type FileSource, type SourceFile, Unresolved } from "./resolver.ts";

/** For a description and the files that it refers to, together. */
export const MAX_DESCRIPTION_BYTES = 64 * 1_048_576;
const MAX_FILES = 10_000;
const PROSE_FILE = /\.(md|markdown|txt)$/i;

/** The files in and below a description's folder. Nothing else is ever opened, whatever a link or a $ref says. */
export class LocalFiles implements FileSource {
  readonly rootUrl: string;
  readonly #folder: string;
  readonly #filesByRealPath = new Map<string, SourceFile | Unresolved>();
  #bytesRead: number;

  constructor(descriptionPath: string, descriptionBytes: number) {
    this.#folder = Deno.realPathSync(dirname(resolve(descriptionPath)));
    this.rootUrl = pathToFileURL(join(this.#folder, basename(descriptionPath))).href;
    this.#bytesRead = descriptionBytes;
  }

  /** The names of the files that were read, beside the description itself. */
  get names(): string[] {
    return [...this.#filesByRealPath.values()].flatMap((file) => file instanceof Unresolved ? [] : file.name).sort();
  }

  open(url: URL): SourceFile | Unresolved {
    if (url.protocol !== "file:" || url.host !== "") return new Unresolved("is remote, and nothing is fetched");
    const outside = new Unresolved("is outside the description's folder");
    try {
      const path = fileURLToPath(url);
      if (!isInside(this.#folder, path)) return outside;
      const realPath = Deno.realPathSync(path);
      if (!isInside(this.#folder, realPath)) return outside;
      const file = this.#filesByRealPath.get(realPath) ?? this.#read(realPath);
      this.#filesByRealPath.set(realPath, file);
      return file;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      // The system's own message is left out, because it would put this machine's paths into the request.
      return new Unresolved(error instanceof Deno.errors.NotFound ? "does not exist" : "cannot be opened");
    }
  }

  #read(path: string): SourceFile | Unresolved {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) return new Unresolved("is not a regular file");
    this.#bytesRead += size;
    if (this.#bytesRead > MAX_DESCRIPTION_BYTES || this.#filesByRealPath.size >= MAX_FILES) {
      const message =
        `The description refers to over ${MAX_FILES} files, or over ${MAX_DESCRIPTION_BYTES} bytes in all`;
      throw new Refusal("INPUT_TOO_LARGE", message, { next_action: "Import a description with fewer paths." });
    }
    const bytes = Deno.readFileSync(path);
    const name = relative(this.#folder, path).replaceAll(sep, "/");
    try {
      const value = PROSE_FILE.test(name) ? decodeText(bytes) : parseDescriptionFile(bytes);
      return { name, url: pathToFileURL(path).href, value };
    } catch (error) {
      return new Unresolved(`cannot be read: ${messageOf(error)}`);
    }
  }
}
