// A project is the same one in each worktree, in each clone, and on each machine that shares the workspace.
import { join, relative, sep } from "node:path";
import { statIfPresent } from "../../platform/files.ts";
import { isInside } from "../../platform/paths.ts";
import { checkoutOf } from "../../platform/repository.ts";
import { nameFor } from "../../config/state_directory.ts";
import { projectName, realFolder } from "./project.ts";

/** Without its scheme, user, port and ending, which differ between two people's clones. */
function originIn(commonDirectory: string): string | undefined {
  const path = join(commonDirectory, "config");
  const config = statIfPresent(path)?.isFile ? Deno.readTextFileSync(path) : "";
  const url = /^\s*\[remote "origin"\][^[]*?^\s*url\s*=\s*"?([^"\r\n]+)/m.exec(config)?.[1];
  return url?.trim().replace(/^(\w[\w+]*:\/\/)?([^/]*@)?/, "").replace(/:(\d+\/|\/)?/, "/").replace(/(\.git)?\/*$/, "")
    .toLowerCase();
}

/** Digests of its path, of its place in its repository's origin, and of its place in the workspace if it lies there. */
export function identitiesOf(root: string, workspace: string): string[] {
  const below = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, "/");
  const [path, checkout, home] = [projectName(root), checkoutOf(root), realFolder(workspace)];
  const origin = checkout && originIn(checkout.commonDirectory);
  return [
    nameFor("path", path),
    ...origin ? [nameFor("origin", origin, below(checkout.root, root))] : [],
    ...home && isInside(home, path) ? [nameFor("workspace", below(home, path))] : [],
  ];
}
