import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { createTar } from "nanotar";
import { filesBelow } from "../../src/platform/files.ts";

export interface Entry {
  name: string;
  data: Uint8Array;
  executable: boolean;
}

export function entriesOf(folder: string, prefix: string, executable: string): Entry[] {
  return filesBelow(folder).map((path) => ({
    name: prefix + path,
    data: Deno.readFileSync(join(folder, path)),
    executable: path === executable,
  }));
}

export function textEntry(name: string, text: string): Entry {
  return { name, data: new TextEncoder().encode(text), executable: false };
}

/** Times and owners are fixed, so that the same files always give the same archive. */
export function tarGzip(entries: Entry[]): Uint8Array {
  const files = entries.map(({ name, data, executable }) => ({
    name,
    data,
    attrs: { mode: executable ? "755" : "644" },
  }));
  return gzipSync(createTar(files, { attrs: { mtime: Date.UTC(2000, 0), uid: 0, gid: 0, user: "", group: "" } }));
}

export function zip(entries: Entry[]): Uint8Array {
  const UNIX = 3;
  // Zip stores local time, so a local date gives the same bytes in every time zone.
  const mtime = new Date(2000, 0, 1);
  return zipSync(Object.fromEntries(entries.map(({ name, data, executable }) => [
    name,
    [data, { mtime, os: UNIX, attrs: (executable ? 0o100755 : 0o100644) * 0x10000 }],
  ])));
}
