import { basename, dirname, join, resolve } from "node:path";
import { foldersUpFrom, statIfPresent } from "./files.ts";

export interface Checkout {
  /** The top of the working tree. */
  root: string;
  /** This worktree's own Git directory, which holds its index. */
  gitDirectory: string;
  /** The Git directory that all worktrees of the repository share. */
  commonDirectory: string;
}

/** A worktree or a submodule has a `.git` file that names its Git directory, which for a worktree names the shared one. */
export function checkoutAt(root: string): Checkout {
  const dotGit = join(root, ".git");
  if (!statIfPresent(dotGit)?.isFile) return { root, gitDirectory: dotGit, commonDirectory: dotGit };
  const gitDirectory = resolve(root, Deno.readTextFileSync(dotGit).replace(/^gitdir:/, "").trim());
  const pointer = join(gitDirectory, "commondir");
  const commonDirectory = statIfPresent(pointer)
    ? Deno.realPathSync(resolve(gitDirectory, Deno.readTextFileSync(pointer).trim()))
    : gitDirectory;
  return { root, gitDirectory, commonDirectory };
}

/** The Git checkout that a real path lies in, if any. */
export function checkoutOf(folder: string): Checkout | undefined {
  const root = foldersUpFrom(folder).find((above) => statIfPresent(join(above, ".git")));
  return root === undefined ? undefined : checkoutAt(root);
}

/** Whether `git worktree add` made it. A submodule has a `.git` file too, but shares its Git directory with nobody. */
export function isLinkedWorktree({ gitDirectory, commonDirectory }: Checkout): boolean {
  return gitDirectory !== commonDirectory;
}

/** The last value of a key in the `core` section, as git-config(1) spells it. Included files are not read. */
export function coreSettingIn(
  config: string,
  key: "bare" | "excludesfile" | "filemode" | "worktree",
): string | undefined {
  let section = "";
  let value: string | undefined;
  for (const line of config.split("\n")) {
    const [, header, rest = ""] = /^\s*(?:\[([^\]]*)\])?\s*(.*)/.exec(line) ?? [];
    section = header?.toLowerCase() ?? section;
    if (section !== "core") continue;
    const [, name, given] = /^(\w+)\s*=((?:"(?:\\.|[^"\\])*"|[^"#;])*)/.exec(rest) ?? [];
    if (name?.toLowerCase() === key) value = given;
  }
  return value?.trim().replace(/\\(.)|"/g, "$1");
}

/**
 * For a linked worktree, the top of its repository's main working tree. A bare repository has none, and one made with
 * `--separate-git-dir` does not record where it is.
 */
export function mainCheckoutOf(checkout: Checkout): string | undefined {
  if (!isLinkedWorktree(checkout)) return undefined;
  const { commonDirectory } = checkout;
  const config = ["config", "config.worktree"].map((name) => join(commonDirectory, name))
    .map((path) => statIfPresent(path)?.isFile ? Deno.readTextFileSync(path) : "").join("\n");
  if (/^(true|yes|on|1)$/i.test(coreSettingIn(config, "bare") ?? "")) return undefined;
  // A submodule's Git directory lies in its parent's, and names its working tree.
  const named = coreSettingIn(config, "worktree");
  if (named) return resolve(commonDirectory, named);
  return basename(commonDirectory) === ".git" ? dirname(commonDirectory) : undefined;
}

/** The root of a folder's repository, which is the same in each of its worktrees. Outside Git it is the folder. */
export function repositoryRootOf(folder: string): string {
  const checkout = checkoutOf(folder);
  if (!checkout) return folder;
  const { root, commonDirectory } = checkout;
  if (basename(commonDirectory) === ".git") return dirname(commonDirectory);
  // A submodule's Git directory lies in its parent's, and a bare repository has no working tree of its own.
  return commonDirectory.includes(join(".git", "modules")) ? root : commonDirectory;
}
