// Reads objects from a repository, as gitformat-pack(5) lays them out. The libraries that do this load whole packs into
// memory, and know no SHA-256.
import { join, resolve } from "node:path";
import { inflateSync } from "node:zlib";
import { entriesIfPresent, unlessGone } from "../../platform/files.ts";
import type { Checkout } from "../../platform/repository.ts";
import { optionalGitText } from "./git_index.ts";
import { TreeUnknown } from "./unknown.ts";

const FAN_OUT_START = 8;
const IDS_START = FAN_OUT_START + 256 * 4;
const IS_LARGE_OFFSET = 0x8000_0000;
const [DELTA_BY_OFFSET, DELTA_BY_ID] = [6, 7];
const MAX_HEADER_BYTES = 64;

function readAt(file: Deno.FsFile, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  file.seekSync(position, Deno.SeekMode.Start);
  let size = 0;
  for (let read; size < length && (read = file.readSync(bytes.subarray(size)));) size += read;
  return bytes.subarray(0, size);
}

/** Where an object starts in the pack that this index describes. */
function offsetIn(indexPath: string, id: Buffer): number | undefined {
  using file = Deno.openSync(indexPath);
  const numberAt = (position: number): number => readAt(file, position, 4).readUInt32BE();
  const count = numberAt(IDS_START - 4);
  for (let [low, high] = [0, count]; low < high;) {
    const middle = (low + high) >>> 1;
    const order = readAt(file, IDS_START + middle * id.length, id.length).compare(id);
    if (order < 0) low = middle + 1;
    else if (order > 0) high = middle;
    else {
      // The IDs are followed by as many checksums, then the offsets, and then those that need eight bytes.
      const offsets = IDS_START + count * (id.length + 4);
      const offset = numberAt(offsets + middle * 4);
      if (offset < IS_LARGE_OFFSET) return offset;
      return Number(readAt(file, offsets + count * 4 + (offset - IS_LARGE_OFFSET) * 8, 8).readBigUInt64BE());
    }
  }
  return undefined;
}

/** A delta is two sizes, then instructions that copy from the base or insert. */
function withDelta(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  for (let sizes = 0; sizes < 2;) if (delta.readUInt8(at++) < 0x80) sizes++;
  const numberOf = (present: number, length: number): number =>
    [...Array(length).keys()].reduce(
      (sum, byte) => present >> byte & 1 ? sum + delta.readUInt8(at++) * 256 ** byte : sum,
      0,
    );
  const parts: Buffer[] = [];
  while (at < delta.length) {
    const instruction = delta.readUInt8(at++);
    if (instruction < 0x80) parts.push(delta.subarray(at, at += instruction));
    else {
      const start = numberOf(instruction, 4);
      parts.push(base.subarray(start, start + (numberOf(instruction >> 4, 3) || 0x10000)));
    }
  }
  return Buffer.concat(parts);
}

export class GitObjects {
  readonly #folders: string[];

  constructor({ commonDirectory }: Checkout) {
    const own = join(commonDirectory, "objects");
    const borrowed = optionalGitText(join(own, "info", "alternates")).split("\n").filter(Boolean);
    this.#folders = [own, ...borrowed.map((folder) => resolve(own, folder))];
  }

  /** Its content, without the header. */
  read(id: string): Buffer {
    try {
      for (const folder of this.#folders) {
        const found = this.#loose(folder, id) ?? this.#packed(join(folder, "pack"), Buffer.from(id, "hex"));
        if (found) return found;
      }
    } catch (error) {
      if (error instanceof TreeUnknown) throw error;
    }
    throw new TreeUnknown(`Git's object ${id} is missing or damaged. See what \`git fsck\` says.`);
  }

  #loose(folder: string, id: string): Buffer | undefined {
    const path = join(folder, id.slice(0, 2), id.slice(2));
    const bytes = unlessGone(() => inflateSync(Deno.readFileSync(path)));
    return bytes?.subarray(bytes.indexOf(0) + 1);
  }

  #packed(folder: string, id: Buffer): Buffer | undefined {
    for (const { name } of entriesIfPresent(folder)) {
      const offset = name.endsWith(".idx") ? offsetIn(join(folder, name), id) : undefined;
      if (offset === undefined) continue;
      using pack = Deno.openSync(join(folder, name.replace(/idx$/, "pack")));
      return this.#at(pack, offset, id.length);
    }
    return undefined;
  }

  #at(pack: Deno.FsFile, offset: number, idBytes: number): Buffer {
    const header = readAt(pack, offset, MAX_HEADER_BYTES);
    const kind = header.readUInt8(0) >> 4 & 7;
    let [size, at] = [header.readUInt8(0) & 15, 0];
    for (let weight = 16; header.readUInt8(at++) & 0x80; weight *= 0x80) size += (header.readUInt8(at) & 0x7f) * weight;

    let base: Buffer | undefined;
    if (kind === DELTA_BY_ID) base = this.read(header.toString("hex", at, at += idBytes));
    if (kind === DELTA_BY_OFFSET) {
      let back = header.readUInt8(at) & 0x7f;
      while (header.readUInt8(at++) & 0x80) back = (back + 1) * 0x80 + (header.readUInt8(at) & 0x7f);
      base = this.#at(pack, offset - back, idBytes);
    }
    // A pack does not say where an object ends, but no deflated form is longer than this.
    const bytes = inflateSync(readAt(pack, offset + at, Math.ceil(size * 1.15) + MAX_HEADER_BYTES));
    return base ? withDelta(base, bytes) : bytes;
  }
}
