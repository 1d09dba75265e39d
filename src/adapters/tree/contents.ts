import { createHash } from "node:crypto";
import { checkFileSize, type Deadline } from "./limits.ts";
import { TreeChanging } from "./unknown.ts";

const CHUNK_BYTES = 2 ** 20;
const OWNER_MAY_EXECUTE = 0o100;

/** Digests files in constant memory. A digest starts with the kind: a link, an executable or another file. */
export class ContentReader {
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
