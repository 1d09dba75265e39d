import ignore, { type Ignore } from "ignore";

export interface IgnoreFile {
  /** The folder that its rules are relative to: empty, or ending in a slash. */
  prefix: string;
  rules: Ignore;
}

/** From the text of a .gitignore, or a list of its lines. */
export function rulesOf(patterns: string | string[] | Ignore): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** As in Git, the nearest .gitignore with a matching rule decides. */
export function isIgnored(nearestFirst: IgnoreFile[], path: string): boolean {
  for (const { prefix, rules } of nearestFirst) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/**
 * The rules to apply inside a folder that is not ignored. If an outer file excludes the folder and a nearer one brings
 * it back, the library would still ignore all that it holds, so the outer file's rules get an exception.
 */
export function withFolderIncluded(files: IgnoreFile[], folder: string): IgnoreFile[] {
  return files.map(({ prefix, rules }) => {
    const path = folder.slice(prefix.length);
    if (!rules.ignores(path)) return { prefix, rules };
    const exception = `!/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
    return { prefix, rules: rulesOf(rules).add([exception]) };
  });
}
