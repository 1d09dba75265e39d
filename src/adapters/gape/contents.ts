import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { extname } from "node:path";
import { decodeText } from "../../platform/text.ts";
import { type InterfaceFile, SNAPSHOT_OPENING } from "./format.ts";
import type { ScanTimer } from "./scan_timer.ts";

export type FileKind = InterfaceFile["kind"] | "snapshot" | "other";

const CHUNK_BYTES = 65_536;
const OPENAPI_IN_YAML = /^["']?(?:openapi|swagger)["']?\s*:\s*["']?[23]\.\d/m;
const OPENAPI_IN_JSON = /"(?:openapi|swagger)"\s*:\s*"[23]\.\d/;

/** `ends` is a file's first and last chunk. Generators that sort their keys put OpenAPI's version key last. */
function kindOf(path: string, ends: Buffer[]): FileKind {
  if (ends[0]?.toString("latin1", 0, SNAPSHOT_OPENING.length) === SNAPSHOT_OPENING) return "snapshot";
  const extension = extname(path).toLowerCase();
  if (extension === ".proto") return "proto";
  if ([".graphql", ".graphqls", ".gql"].includes(extension)) return "graphql";
  if (![".json", ".yaml", ".yml"].includes(extension)) return "other";
  const text = decodeText(Buffer.concat(ends));
  const declared = OPENAPI_IN_JSON.test(text) || (extension !== ".json" && OPENAPI_IN_YAML.test(text));
  return declared ? "openapi" : "other";
}

/** Hashes files through two reused buffers, and pauses inside a large one, which `sha256OfFile` cannot. */
export class ContentReader {
  readonly #first = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  readonly #later = Buffer.allocUnsafeSlow(CHUNK_BYTES);

  constructor(readonly timer: ScanTimer) {}

  async read(path: string): Promise<{ digest: string; kind: FileKind }> {
    using file = Deno.openSync(path);
    const hash = createHash("sha256");
    const ends: Buffer[] = [];
    while (true) {
      // The first chunk is kept in a buffer of its own. Each later chunk overwrites the one before.
      const isFirst = ends.length === 0;
      const buffer = isFirst ? this.#first : this.#later;
      const size = file.readSync(buffer);
      if (size === null) break;
      const chunk = buffer.subarray(0, size);
      hash.update(chunk);
      ends[isFirst ? 0 : 1] = chunk;
      await this.timer.yieldIfDue();
    }
    return { digest: hash.digest("hex"), kind: kindOf(path, ends) };
  }
}
