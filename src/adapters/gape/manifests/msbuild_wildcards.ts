import { joinPath, pathBetween, pathInTree } from "./paths.ts";
import type { ManifestSource } from "./source.ts";

export function hasWildcard(pattern: string): boolean {
  return /[*?]/.test(pattern);
}

/** Matches with one point to return to, so that no pattern takes more than its length times the text's. */
function matchesParts(
  pattern: string[],
  parts: string[],
  star: string,
  fits: (a: string, b: string) => boolean,
): boolean {
  let [at, starAt, resumeAt] = [0, -1, 0];
  for (let index = 0; index < parts.length;) {
    const wanted = pattern[at];
    if (wanted === star) [starAt, resumeAt] = [at++, index];
    else if (wanted !== undefined && fits(wanted, parts[index] ?? "")) [at, index] = [at + 1, index + 1];
    else if (starAt >= 0) [at, index] = [starAt + 1, ++resumeAt];
    else return false;
  }
  return pattern.slice(at).every((one) => one === star);
}

/** MSBuild knows `*`, `?` and `**`, and no brackets or braces. Letters match in any case. */
export function matchesWildcard(pattern: string, path: string): boolean {
  const segmentsOf = (text: string): string[] => joinPath(".", text).toLowerCase().split("/");
  const fitsName = (wanted: string, name: string): boolean =>
    name === ".." ? wanted === name : matchesParts([...wanted], [...name], "*", (a, b) => a === "?" || a === b);
  const [wanted, parts] = [segmentsOf(pattern), segmentsOf(path)];
  const climbOf = (segments: string[]): number => segments.lastIndexOf("..");
  return climbOf(wanted) === climbOf(parts) && matchesParts(wanted, parts, "**", fitsName);
}

/** The files of the tree that a pattern names, as the project would write them. */
export function filesMatching(pattern: string, { folder, tree, unresolved }: ManifestSource): string[] {
  const fromRoot = pattern.includes("$(") ? undefined : pathInTree(folder, pattern);
  if (fromRoot === undefined) {
    unresolved.add(`the files ${pattern}`);
    return [];
  }
  const ending = /[^*?/]*$/.exec(fromRoot)?.[0].toLowerCase() ?? "";
  return tree.paths.filter((path) => path.toLowerCase().endsWith(ending) && matchesWildcard(fromRoot, path))
    .map((path) => pathBetween(folder, path));
}
