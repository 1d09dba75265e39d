// A project is the same one in each worktree, in each clone, on each machine that shares the workspace, and after a move.
import { hostname } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Project } from "../../config/rules.ts";
import { nameFor } from "../../config/state_directory.ts";
import { statIfPresent } from "../../platform/files.ts";
import { isInside } from "../../platform/paths.ts";
import { type Checkout, checkoutOf } from "../../platform/repository.ts";
import { projectName, realFolder } from "./project.ts";

const MAX_CLONES_IN_A_ROW = 4;

const textOrEmpty = (path: string): string => statIfPresent(path)?.isFile ? Deno.readTextFileSync(path) : "";
const below = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, "/");

function originOf({ commonDirectory }: Checkout): string | undefined {
  return /^\s*\[remote "origin"\][^[]*?^\s*url\s*=\s*"?([^"\r\n]+)/m
    .exec(textOrEmpty(join(commonDirectory, "config")))?.[1]?.trim();
}

/** Without its scheme, user, port and ending, which differ between two people's clones. */
function plainAddress(url: string): string {
  return url.replace(/^(\w[\w+]*:\/\/)?([^/]*@)?/, "").replace(/:(\d+\/|\/)?/, "/").replace(/(\.git)?\/*$/, "")
    .toLowerCase();
}

/** The working tree that an origin names, if it is one on this machine. */
function localOrigin(url: string, { root }: Checkout): string | undefined {
  // Git takes a percent sign that starts no escape as it is.
  const path = url.startsWith("file:///")
    ? fileURLToPath(url.replace(/%(?![2-7][0-9a-f])|%(?=2f|5c)/gi, "%25"))
    : url.replaceAll("\\\\", "\\");
  const folder = isAbsolute(path) || path.startsWith(".")
    ? realFolder(resolve(root, path.replace(/[\\/]\.git\/?$/, "")))
    : undefined;
  return folder && statIfPresent(join(folder, ".git")) ? folder : undefined;
}

/** A folder keeps these when it is renamed, and one that is made in its place has others. */
function folderIdentity(path: string): string[] {
  const { ino, birthtime } = statIfPresent(path) ?? {};
  return ino && birthtime?.getTime() ? [nameFor("folder", String(ino), String(birthtime.getTime()))] : [];
}

function namesOf(root: string, depth = 0): string[] {
  const [path, checkout] = [projectName(root), checkoutOf(root)];
  const own = [nameFor("path", path), ...folderIdentity(path)];
  const url = checkout && originOf(checkout);
  if (!url) return own;
  const [place, source] = [below(checkout.root, root), localOrigin(url, checkout)];
  const ofSource = source && depth < MAX_CLONES_IN_A_ROW ? namesOf(join(source, place), depth + 1) : [];
  return [...own, nameFor("origin", plainAddress(url), place), ...ofSource];
}

/**
 * Digests of its path, its folder, its place in its repository's origin, and its place in the workspace if it lies there.
 * A clone of a local folder has that one's too.
 */
export function identitiesOf(root: string, workspace: string): string[] {
  const [path, home] = [projectName(root), realFolder(workspace)];
  return [...new Set(namesOf(root)), ...home && isInside(home, path) ? [nameFor("workspace", below(home, path))] : []];
}

/** Where a repository was first cloned from. A source on this machine that has no origin is known by its folder. */
function firstOriginOf(checkout: Checkout, depth = 0): string | undefined {
  const url = originOf(checkout);
  if (!url) return undefined;
  const source = depth < MAX_CLONES_IN_A_ROW ? localOrigin(url, checkout) : undefined;
  const ofSource = source === undefined ? undefined : checkoutOf(source);
  if (ofSource) return firstOriginOf(ofSource, depth + 1) ?? folderIdentity(ofSource.commonDirectory)[0];
  // Two repositories that each have the origin "../main.git" need not have the same one.
  const isPath = isAbsolute(url) || !url.includes(":");
  return nameFor("origin", isPath ? resolve(checkout.root, url) : plainAddress(url));
}

/** The digests by which a repository, or a folder outside Git, is known. The table `projects` says what each is. */
export function signsOf(root: string): Record<"folder" | "origin" | "address" | "history", string | null> {
  const isBare = statIfPresent(join(root, "HEAD"))?.isFile && statIfPresent(join(root, "objects"))?.isDirectory;
  const checkout = isBare ? { root, gitDirectory: root, commonDirectory: root } : checkoutOf(root);
  const [folder = null] = folderIdentity(checkout?.commonDirectory ?? root);
  if (!checkout) return { folder, origin: null, address: null, history: null };
  const [first = ""] = textOrEmpty(join(checkout.commonDirectory, "logs", "HEAD")).split("\n", 1);
  const url = originOf(checkout);
  const address = url ? nameFor("address", plainAddress(url)) : null;
  return { folder, origin: firstOriginOf(checkout) ?? null, address, history: first && nameFor("log", first) };
}

/** For the tops of two checkouts. */
export function isSameRepository(a: string, b: string): boolean {
  const names = namesOf(a);
  return namesOf(b).some((name) => names.includes(name));
}

/**
 * A move to another disk is a copy, which keeps only content: the first entry of Git's log, or else the rules. Another
 * project may share either, so they tell only together with an empty place where the project was.
 */
export function marksOf({ root, digest }: Project): string[] {
  const checkout = checkoutOf(root);
  if (!checkout) return [nameFor("rules", hostname(), digest.split(":").at(-1) ?? "")];
  const [first] = textOrEmpty(join(checkout.commonDirectory, "logs", "HEAD")).split("\n", 1);
  return first ? [nameFor("log", first, below(checkout.root, root))] : [];
}
