import { join, posix, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { readBounded } from "../../platform/files.ts";
import { isInside } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import { decodeText } from "../../platform/text.ts";
import type { Warning } from "./format.ts";
import { distinctSorted } from "./ordering.ts";
import type { Pace } from "./scan_timer.ts";

const MAX_FILES = 250_000;
export const MAX_DEPTH = 64;
export const MAX_MANIFEST_BYTES = 1_048_576;

const NEVER_SOURCE = new Set([".git", ".packr", "node_modules"]);

export interface Walk {
  root: string;
  pace: Pace;
  warnings: Warning[];
}

export interface Entry {
  /** Relative to the root, with forward slashes. */
  path: string;
  /** Where a link points, relative to the root; empty when that is outside it. */
  linkTarget?: string;
}

interface IgnoreFile {
  prefix: string;
  rules: Ignore;
}

export function warnUnreadable({ warnings }: Walk, path: string, error: unknown): void {
  warnings.push({ path, code: "UNREADABLE", message: `It could not be read (${(error as Error).name})` });
}

function ignoreFileAt(walk: Walk, prefix: string): IgnoreFile[] {
  const path = `${prefix}.gitignore`;
  try {
    const text = decodeText(readBounded(join(walk.root, path), MAX_MANIFEST_BYTES, "SOURCE_UNAVAILABLE"));
    return [{ prefix, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }];
  } catch (error) {
    warnUnreadable(walk, path, error);
    return [];
  }
}

/** As in Git, the nearest file with an opinion decides. */
function isIgnored(nearestFirst: IgnoreFile[], path: string): boolean {
  for (const { prefix, rules } of nearestFirst) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The library ignores all below a folder that its rules exclude, even when a nearer file has brought it back. */
function reopened(files: IgnoreFile[], folder: string): IgnoreFile[] {
  return files.map(({ prefix, rules }) => {
    const path = folder.slice(prefix.length);
    if (!rules.ignores(path)) return { prefix, rules };
    const exception = `!/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
    return { prefix, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(rules).add(exception) };
  });
}

/** Judged by the link's text alone, so that nothing outside the root is even looked up. */
function linkAt(walk: Walk, path: string): Entry {
  const written = Deno.readLinkSync(join(walk.root, path));
  const target = resolve(walk.root, posix.dirname(path), written);
  if (isInside(walk.root, target)) return { path, linkTarget: relative(walk.root, target).replaceAll(sep, "/") };
  walk.warnings.push({
    path,
    code: "LINK_LEAVES_ROOT",
    message: "The link points out of the root; it was not followed",
  });
  return { path, linkTarget: "" };
}

async function* entriesBelow(walk: Walk, prefix: string, inherited: IgnoreFile[]): AsyncGenerator<Entry> {
  if (prefix.split("/").length > MAX_DEPTH + 1) {
    throw new Refusal("SOURCE_UNAVAILABLE", `${prefix} lies over ${MAX_DEPTH} folders deep`);
  }
  let listed: Deno.DirEntry[];
  try {
    listed = distinctSorted(Deno.readDirSync(join(walk.root, prefix)), ({ name }) => name);
  } catch (error) {
    if (!prefix) throw new Refusal("SOURCE_UNAVAILABLE", `${walk.root} is not a folder that can be read`);
    return warnUnreadable(walk, prefix, error);
  }
  const hasRules = listed.some(({ name, isFile }) => isFile && name === ".gitignore");
  const rules = hasRules ? [...ignoreFileAt(walk, prefix), ...inherited] : inherited;
  for (const { name, isDirectory, isFile, isSymlink } of listed) {
    await walk.pace.breathe();
    const path = prefix + name + (isDirectory ? "/" : "");
    if (NEVER_SOURCE.has(name) || isIgnored(rules, path)) continue;
    if (isDirectory) yield* entriesBelow(walk, path, reopened(rules, path));
    else if (isSymlink) yield linkAt(walk, path);
    else if (isFile) yield { path };
  }
}

/** Regular files and links, in a fixed order. Pipes, sockets and devices are passed over: opening one may never end. */
export async function listTree(walk: Walk): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const entry of entriesBelow(walk, "", [])) {
    if (entries.push(entry) > MAX_FILES) {
      throw new Refusal("SOURCE_UNAVAILABLE", `${walk.root} holds over ${MAX_FILES} files that are not ignored`);
    }
  }
  return entries;
}
