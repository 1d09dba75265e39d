import { posix } from "node:path";

/** A folder, then each one above it, up to ".". */
export function* folderAndAncestors(folder: string): Generator<string> {
  for (; folder !== "."; folder = posix.dirname(folder)) yield folder;
  yield ".";
}

export function joinPath(folder: string, path: string): string {
  return posix.join(folder, path.replaceAll("\\", "/"), ".").replace(/\/$/, "");
}

/** A path written in `folder`, as seen from the root. Undefined for a URL, a variable or a place outside the root. */
export function pathInTree(folder: string, path: string): string | undefined {
  const isRelativePath = !/^[/\\~$]|:/.test(path);
  const target = joinPath(folder, path);
  const leavesRoot = target === ".." || target.startsWith("../");
  return isRelativePath && !leavesRoot ? target : undefined;
}

/** The way from one place in the tree to another. */
export function pathBetween(folder: string, target: string): string {
  return posix.relative(`/${folder}`, `/${target}`) || ".";
}

/** A path written in the folder `from`, as it would be written in the folder `to`. */
export function rebasedPath(path: string, from: string, to: string): string {
  return /^[/\\~$]|:/.test(path) ? path : joinPath(pathBetween(to, from), path);
}
