import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { extname } from "node:path";
import { decodeText } from "../../platform/text.ts";
import { type InterfaceFile, SNAPSHOT_OPENING } from "./format.ts";
import type { Pace } from "./scan_timer.ts";

export type FileKind = InterfaceFile["kind"] | "snapshot" | "other";

const CHUNK_BYTES = 65_536;
const OPENAPI_IN_YAML = /^["']?(?:openapi|swagger)["']?\s*:\s*["']?[23]\.\d/m;
const OPENAPI_IN_JSON = /"(?:openapi|swagger)"\s*:\s*"[23]\.\d/;

/** The version key is looked for at both ends, because generators that sort keys put it last. */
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

  constructor(readonly pace: Pace) {}

  async read(path: string): Promise<{ digest: string; kind: FileKind }> {
    using file = Deno.openSync(path);
    const hash = createHash("sha256");
    const ends: Buffer[] = [];
    for (let into = this.#first, size; (size = file.readSync(into)) !== null; into = this.#later) {
      const chunk = into.subarray(0, size);
      hash.update(chunk);
      ends[into === this.#first ? 0 : 1] = chunk;
      await this.pace.breathe();
    }
    return { digest: hash.digest("hex"), kind: kindOf(path, ends) };
  }
}
