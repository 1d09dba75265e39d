import { posix } from "node:path";
import { joinPath } from "./paths.ts";

/** Deno and npm packages share workspaces and may name one another. */
export function familyOf(ecosystem: string): string {
  return ecosystem === "jsr" ? "npm" : ecosystem;
}

export function hasWildcard(glob: string): boolean {
  return /[*?[{(]/.test(glob);
}

const MAX_GLOB_CHARS = 1000;
const MAX_GLOB_BRACES = 8;

/** The matcher throws on a very long glob, and its work multiplies with each `{a,b}`. */
export function isTooLargeGlob(glob: string): boolean {
  return glob.length > MAX_GLOB_CHARS || glob.split("{").length > MAX_GLOB_BRACES + 1;
}

function matches(path: string, written: string, ecosystem: string): boolean {
  const glob = joinPath(".", written.replace(/^!/, ""));
  if (path === glob) return true;
  if (!hasWildcard(glob)) return false;
  // These managers look for the manifest below each glob, so `demos/**` takes in `demos` itself.
  const suffix = familyOf(ecosystem) === "npm" ? "/package.json" : "";
  return posix.matchesGlob(path + suffix, glob + suffix);
}

/** The last glob that matches a folder decides. Undefined if none does. */
export function isMemberPath(path: string, globs: string[], ecosystem: string): boolean | undefined {
  const deciding = globs.findLast((glob) => matches(path, glob, ecosystem));
  return deciding === undefined ? undefined : !deciding.startsWith("!");
}
