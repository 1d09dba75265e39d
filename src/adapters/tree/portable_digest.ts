// A digest of files that is the same in every checkout of one commit. It leaves out all that Git may check out
// differently: line ends, file modes, whether a link is a link, what lies behind one, and how accents are composed.
// Receipts in people's commits hold it, so what it gives must never change.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { sha256 } from "../../platform/digest.ts";
import { foldersOf, type Tree } from "./tree.ts";
import { failureAt, TreeChanging } from "./unknown.ts";

const [CARRIAGE_RETURN, LINE_FEED] = [13, 10];

/** As Git stores it, and writes it into a plain file where there are no links. */
export function linkTextOf(path: string): Uint8Array {
  return Buffer.from(Deno.readLinkSync(path).replaceAll("\\", "/"));
}

/** Git converts no file that holds a zero byte. */
export function withPlainLineEnds(bytes: Uint8Array): Uint8Array {
  if (!bytes.includes(CARRIAGE_RETURN) || bytes.includes(0)) return bytes;
  const plain = new Uint8Array(bytes.length);
  let size = 0;
  for (const byte of bytes) {
    while (byte === LINE_FEED && plain[size - 1] === CARRIAGE_RETURN) size--;
    plain[size++] = byte;
  }
  return plain.subarray(0, size);
}

export class PortableDigests {
  /** By absolute path. Several checks usually share their files. */
  readonly #known = new Map<string, string>();

  /** `blobs` hold, by absolute path, the content of each file of a tree that is not the one on disk. */
  constructor(private readonly blobs: ReadonlyMap<string, Uint8Array> = new Map()) {}

  of(tree: Tree, folder: string, patterns?: string[]): string {
    const all = tree.files();
    const lines = tree.files(patterns).entries()
      .filter(([path]) => !foldersOf(path).some((above) => all.has(above)))
      .map(([path, { content }]) => `${path.normalize()}\0${this.#ofFile(folder, path, content)}\n`);
    return sha256(lines.toArray().sort().join(""));
  }

  #ofFile(folder: string, path: string, scanned: string): string {
    const real = join(folder, path);
    const digest = this.#known.get(real) ??
      sha256(withPlainLineEnds(this.blobs.get(real) ?? read(real, path, scanned)));
    this.#known.set(real, digest);
    return digest;
  }
}

/** A state was found for the content that the scan saw, so no other may go into the digest beside it. */
function read(real: string, path: string, scanned: string): Uint8Array {
  try {
    if (Deno.lstatSync(real).isSymlink) return linkTextOf(real);
    const bytes = Deno.readFileSync(real);
    if (createHash("sha256").update(bytes).digest("base64url") === scanned.slice(1)) return bytes;
    throw new TreeChanging(path);
  } catch (error) {
    throw failureAt(path, error);
  }
}
