import { posix } from "node:path";
import { foldersOf, indexByFolder, ownerAmong } from "./file_index.ts";
import {
  type Description,
  type FileDetail,
  type FileIndex,
  type ListedFolder,
  readersOf,
  SHORT_DIGEST_CHARS,
} from "./format.ts";

type PathChanges = Record<"added" | "removed" | "changed", string[]>;

export type FileChanges = PathChanges & {
  /** What the lists name: files, folders or components. */
  detail: FileDetail;
  /** Components that two versions of the readers draw differently, so that their digests cannot be compared. */
  unknown?: string[];
};

type DigestsByPath = Map<string, string>;

/** Warnings about the tree itself, which do not depend on how manifests are read. */
const TREE_WARNINGS = ["UNREADABLE", "LINK_LEAVES_ROOT"];

function pathChanges(before: DigestsByPath, after: DigestsByPath): PathChanges {
  const laterPaths = [...after.keys()].sort();
  return {
    added: laterPaths.filter((path) => !before.has(path)),
    removed: [...before.keys()].filter((path) => !after.has(path)).sort(),
    changed: laterPaths.filter((path) => before.has(path) && before.get(path) !== after.get(path)),
  };
}

function digestsOfFiles(folders: ListedFolder[]): DigestsByPath {
  const byPath: DigestsByPath = new Map();
  for (const { path, names, digests } of folders) {
    for (const [position, name] of names.entries()) {
      const start = position * SHORT_DIGEST_CHARS;
      byPath.set(path === "." ? name : `${path}/${name}`, digests.slice(start, start + SHORT_DIGEST_CHARS));
    }
  }
  return byPath;
}

function digestsOfFolders(index: FileIndex): DigestsByPath {
  return new Map(indexByFolder(index).folders.map(({ path, digest }) => [path, digest]));
}

function changesByComponent(before: Description, after: Description): FileChanges {
  const [earlier, later] = [foldersOf(before), foldersOf(after)];
  const { added, removed, changed } = pathChanges(earlier, later);
  const oneSided = [...added, ...removed];
  if (readersOf(before) === readersOf(after) || oneSided.length === 0) {
    return { detail: "component", added, removed, changed };
  }
  // A component that only one side knows may be the readers' doing. It takes its files from the one around it.
  const shared = new Set(earlier.keys().filter((id) => later.has(id)));
  const unknown = new Set(oneSided.flatMap((id) => [id, ownerAmong(shared, posix.dirname(id))]));
  const surelyChanged = changed.filter((id) => !unknown.has(id));
  return { detail: "component", added: [], removed: [], changed: surelyChanged, unknown: [...unknown].sort() };
}

/** Names what changed, as finely as the less detailed of the two allows. */
export function fileChanges(before: Description, after: Description): FileChanges {
  const [earlier, later] = [before.files, after.files];
  if (!earlier || !later) return changesByComponent(before, after);
  if (earlier.detail === "file" && later.detail === "file") {
    return { detail: "file", ...pathChanges(digestsOfFiles(earlier.folders), digestsOfFiles(later.folders)) };
  }
  return { detail: "folder", ...pathChanges(digestsOfFolders(earlier), digestsOfFolders(later)) };
}

/** A folder that cannot be read, or a link that leaves the root, shows in no digest. */
function treeWarningsOf({ warnings }: Description): string {
  const ofTree = warnings.filter(({ code }) => TREE_WARNINGS.includes(code));
  return JSON.stringify(ofTree.map(({ path, code }) => [path, code]));
}

/** True only where whole digests show it. */
export function haveSameFiles(before: Description, after: Description): boolean {
  if (treeWarningsOf(before) !== treeWarningsOf(after)) return false;
  if (before.files && after.files) return before.files.digest === after.files.digest;
  return Object.values(pathChanges(foldersOf(before), foldersOf(after))).every((paths) => paths.length === 0);
}
