import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { posix } from "node:path";
import { sha256 } from "../../platform/digest.ts";
import type { FileKind } from "./contents.ts";
import { type Description, type FileIndex, type ListedFolder, SHORT_DIGEST_CHARS } from "./format.ts";

export interface TreeFile {
  path: string;
  kind: Exclude<FileKind, "snapshot"> | "link" | "unreadable";
  /** A file's SHA-256, or the words that stand for it where there is none. */
  content: string;
}

/** Every release has computed `files_digest` in this way, which is how its snapshots can still be checked. */
export function digestOfFiles(files: TreeFile[]): string {
  const hash = createHash("sha256");
  for (const { path, content } of files) hash.update(`${path}\0${content}\0`);
  return hash.digest("hex");
}

/** Short digests only name what changed. Whether anything did is decided by whole ones. */
function shortened(hexDigest: string): string {
  return Buffer.from(hexDigest, "hex").toString("base64url").slice(0, SHORT_DIGEST_CHARS);
}

function shortDigestOf({ kind, content }: TreeFile): string {
  return shortened(kind === "link" || kind === "unreadable" ? sha256(content) : content);
}

function folderDigest({ names, digests }: ListedFolder): string {
  return shortened(sha256(`${names.join("/")}\0${digests}`));
}

export function indexByFile(files: TreeFile[]): FileIndex {
  const folders = [...Map.groupBy(files, ({ path }) => posix.dirname(path))].map(([path, inside]) => ({
    path,
    names: inside.map((file) => posix.basename(file.path)),
    digests: inside.map(shortDigestOf).join(""),
  }));
  return { detail: "file", digest: digestOfFiles(files), folders };
}

/** One digest for the files that lie directly in each folder. */
export function indexByFolder(index: FileIndex): Extract<FileIndex, { detail: "folder" }> {
  if (index.detail === "folder") return index;
  const folders = index.folders.map((folder) => ({ path: folder.path, digest: folderDigest(folder) }));
  return { detail: "folder", digest: index.digest, folders };
}

/** The indexes that a snapshot may keep, the most detailed first. */
export function* fileIndexes(files: TreeFile[]): Generator<FileIndex> {
  const byFile = indexByFile(files);
  yield byFile;
  yield indexByFolder(byFile);
}

/** The `files_digest` of each component that is a folder. A service owns no files. */
export function foldersOf({ components }: Description): Map<string, string> {
  const folders = components.filter(({ runtime }) => runtime !== "service");
  return new Map(folders.map(({ id, files_digest }) => [id, files_digest]));
}

/** The nearest of `owners` at or above a folder, or else the root. */
export function ownerAmong(owners: ReadonlySet<string>, folder: string): string {
  for (; folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    if (owners.has(folder)) return folder;
  }
  return ".";
}
