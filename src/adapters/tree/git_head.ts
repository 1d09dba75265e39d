// The commit that a checkout is on.
import { join } from "node:path";
import type { Checkout } from "../../platform/repository.ts";
import { type GitEntry, optionalGitText } from "./git_index.ts";
import { GitObjects } from "./git_objects.ts";
import { stagedEntries } from "./git_staged.ts";

const FOLDER_MODE = 0o40000;

/** Undefined before the first commit, and in a repository of the reftable format. */
export function headOf({ gitDirectory, commonDirectory }: Checkout): string | undefined {
  const head = optionalGitText(join(gitDirectory, "HEAD")).trim();
  const ref = /^ref: (.+)/.exec(head)?.[1];
  const packed = (): string | undefined =>
    optionalGitText(join(commonDirectory, "packed-refs")).split("\n").find((line) => line.endsWith(` ${ref}`));
  const text = ref ? optionalGitText(join(commonDirectory, ref)) || packed() : head;
  return /^[0-9a-f]{40,64}/.exec(text ?? "")?.[0];
}

/** By path from the top of the checkout. */
export function entriesOfCommit(checkout: Checkout, commit: string): Map<string, GitEntry> {
  const [objects, entries] = [new GitObjects(checkout), new Map<string, GitEntry>()];
  const idBytes = commit.length / 2;
  const addFolder = (treeId: string, prefix: string): void => {
    const bytes = objects.read(treeId);
    for (let at = 0; at < bytes.length;) {
      const [space, end] = [bytes.indexOf(" ", at), bytes.indexOf(0, at)];
      const [mode, path] = [
        parseInt(bytes.toString("latin1", at, space), 8),
        prefix + bytes.toString("utf8", space + 1, end),
      ];
      at = end + 1 + idBytes;
      const id = bytes.toString("hex", end + 1, at);
      if (mode === FOLDER_MODE) addFolder(id, `${path}/`);
      else entries.set(path, { id, mode });
    }
  };
  addFolder(objects.read(commit).toString("latin1", "tree ".length, "tree ".length + commit.length), "");
  // Only the index knows which working files are a filter's form of an entry, and which are not checked out.
  for (const [path, staged] of stagedEntries(checkout, join(checkout.gitDirectory, "index"))) {
    if (entries.get(path)?.id === staged.id && entries.get(path)?.mode === staged.mode) entries.set(path, staged);
  }
  return entries;
}
