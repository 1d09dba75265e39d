// What an index would commit.
import { join } from "node:path";
import type { Checkout } from "../../platform/repository.ts";
import {
  type GitEntry,
  HAS_MORE_FLAGS,
  idBytesOf,
  type ParsedIndex,
  parseIndex,
  readGitFile,
  unlessDamaged,
} from "./git_index.ts";

const [MODIFIED_AT, MODE_AT, SIZE_AT, ID_AT] = [8, 24, 36, 40];
const [IS_NOT_CHECKED_OUT, IS_ONLY_INTENDED] = [0x4000, 0x2000];

type Row = GitEntry & { path: string; isOnlyIntended: boolean };

function rowsOf(bytes: Buffer, { paths, starts }: ParsedIndex, idBytes: number, writtenAtMs: number): Row[] {
  return starts.map((start, row) => {
    const numberAt = (at: number): number => bytes.readUInt32BE(start + at);
    const flagsAt = start + ID_AT + idBytes;
    const flags = bytes.readUInt16BE(flagsAt) & HAS_MORE_FLAGS ? bytes.readUInt16BE(flagsAt + 2) : 0;
    const modifiedAtMs = numberAt(MODIFIED_AT) * 1000 + Math.floor(numberAt(MODIFIED_AT + 4) / 1e6);
    return {
      path: Buffer.from(paths[row] ?? "", "latin1").toString(),
      id: bytes.toString("hex", start + ID_AT, flagsAt),
      mode: numberAt(MODE_AT),
      // As in Git, a file that is no older than the index may have changed again within the same tick.
      seen: modifiedAtMs < writtenAtMs ? { size: numberAt(SIZE_AT), modifiedAtMs } : undefined,
      isNotCheckedOut: (flags & IS_NOT_CHECKED_OUT) !== 0,
      isOnlyIntended: (flags & IS_ONLY_INTENDED) !== 0,
    };
  });
}

/** The set bits of a compressed bitmap: words that each give a run, and the number of plain words after it. */
function bitmapAt(bytes: Buffer, start: number): { bits: number[]; end: number } {
  const wordsEnd = start + 8 + bytes.readUInt32BE(start + 4) * 8;
  const bits: number[] = [];
  for (let [at, bit, plainLeft] = [start + 8, 0, 0]; at < wordsEnd; at += 8) {
    const word = bytes.readBigUInt64BE(at);
    const length = plainLeft > 0 ? 64 : Number(word >> 1n & 0xffff_ffffn) * 64;
    for (let place = 0; place < length; place++, bit++) {
      if ((plainLeft > 0 ? word >> BigInt(place) : word) & 1n) bits.push(bit);
    }
    plainLeft = plainLeft > 0 ? plainLeft - 1 : Number(word >> 33n);
  }
  return { bits, end: wordsEnd + 4 };
}

/** By path from the top of the checkout. */
export function stagedEntries(checkout: Checkout, indexFile: string): Map<string, GitEntry> {
  const [bytes, idBytes] = [readGitFile(indexFile), idBytesOf(checkout)];
  if (bytes.length === 0) return new Map();
  const writtenAtMs = Deno.statSync(indexFile).mtime?.getTime() ?? 0;
  const rows = unlessDamaged(checkout, () => {
    const index = parseIndex(bytes, idBytes);
    const own = rowsOf(bytes, index, idBytes, writtenAtMs);
    if (!index.shared) return own;
    // A split index deletes and replaces rows of the shared one. Its replacements come first, and have no paths.
    const sharedBytes = readGitFile(join(checkout.gitDirectory, index.shared.name));
    const shared = rowsOf(sharedBytes, parseIndex(sharedBytes, idBytes), idBytes, writtenAtMs);
    const deleted = bitmapAt(bytes, index.shared.bitmapsAt);
    const replaced = bitmapAt(bytes, deleted.end).bits;
    replaced.forEach((row, place) => shared[row] = { ...own[place] as Row, path: shared[row]?.path ?? "" });
    const gone = new Set(deleted.bits);
    return [...shared.filter((_, row) => !gone.has(row)), ...own.slice(replaced.length)];
  });
  return new Map(rows.filter(({ isOnlyIntended }) => !isOnlyIntended).map((row) => [row.path, row]));
}
