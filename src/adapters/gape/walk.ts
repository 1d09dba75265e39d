import { join, posix, relative, resolve, sep } from "node:path";
import { readBounded } from "../../platform/files.ts";
import { type IgnoreFile, isIgnored, rulesOf, withFolderIncluded } from "../../platform/ignore_rules.ts";
import { isInside } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import { decodeText } from "../../platform/text.ts";
import type { Warning } from "./format.ts";
import { distinctSorted } from "./ordering.ts";
import type { ScanTimer } from "./scan_timer.ts";

const MAX_FILES = 250_000;
export const MAX_DEPTH = 64;
export const MAX_MANIFEST_BYTES = 1_048_576;
/** A longer line of a .gitignore can become a regular expression that the engine refuses to compile. */
const MAX_RULE_CHARS = 1000;

const NEVER_SOURCE = new Set([".git", ".packr", "node_modules"]);

export interface ScanContext {
  root: string;
  timer: ScanTimer;
  warnings: Warning[];
  /** Every .gitignore that the walk has read, outer ones first. */
  ignoreFiles: IgnoreFile[];
}

export interface TreeEntry {
  /** Relative to the root, with forward slashes. */
  path: string;
  /** Where a link points, relative to the root; empty when that is outside it. */
  linkTarget?: string;
}

export function warnUnreadable({ warnings }: ScanContext, path: string, error: unknown): void {
  warnings.push({ path, code: "UNREADABLE", message: `It could not be read (${(error as Error).name})` });
}

function ignoreFileAt(context: ScanContext, prefix: string): IgnoreFile[] {
  const path = `${prefix}.gitignore`;
  try {
    const text = decodeText(readBounded(join(context.root, path), MAX_MANIFEST_BYTES, "SOURCE_UNAVAILABLE"));
    if (text.split("\n").some((line) => line.length > MAX_RULE_CHARS && !line.startsWith("#"))) {
      throw new RangeError("A rule is too long");
    }
    const file = { prefix, rules: rulesOf(text) };
    context.ignoreFiles.push(file);
    return [file];
  } catch (error) {
    warnUnreadable(context, path, error);
    return [];
  }
}

/** Whether the walk would pass over a file or folder at this path. One need not be there, so a build changes nothing. */
export function isPassedOver({ ignoreFiles }: ScanContext, path: string): boolean {
  if (path.split("/").some((name) => NEVER_SOURCE.has(name))) return true;
  const rules = ignoreFiles.filter(({ prefix }) => path.startsWith(prefix)).reverse();
  return isIgnored(rules, path) || isIgnored(rules, `${path}/`);
}

/** Judged by the link's text alone, so that nothing outside the root is even looked up. */
function linkAt(context: ScanContext, path: string): TreeEntry {
  const written = Deno.readLinkSync(join(context.root, path));
  const target = resolve(context.root, posix.dirname(path), written);
  if (isInside(context.root, target)) return { path, linkTarget: relative(context.root, target).replaceAll(sep, "/") };
  context.warnings.push({
    path,
    code: "LINK_LEAVES_ROOT",
    message: "The link points out of the root; it was not followed",
  });
  return { path, linkTarget: "" };
}

async function* entriesBelow(context: ScanContext, prefix: string, inherited: IgnoreFile[]): AsyncGenerator<TreeEntry> {
  if (prefix.split("/").length > MAX_DEPTH + 1) {
    throw new Refusal("SOURCE_UNAVAILABLE", `${prefix} lies over ${MAX_DEPTH} folders deep`);
  }
  let listed: Deno.DirEntry[];
  try {
    listed = distinctSorted(Deno.readDirSync(join(context.root, prefix)), ({ name }) => name);
  } catch (error) {
    if (!prefix) throw new Refusal("SOURCE_UNAVAILABLE", `${context.root} is not a folder that can be read`);
    return warnUnreadable(context, prefix, error);
  }
  const hasRules = listed.some(({ name, isFile }) => isFile && name === ".gitignore");
  const rules = hasRules ? [...ignoreFileAt(context, prefix), ...inherited] : inherited;
  for (const { name, isDirectory, isFile, isSymlink } of listed) {
    await context.timer.yieldIfDue();
    const path = prefix + name + (isDirectory ? "/" : "");
    if (NEVER_SOURCE.has(name) || isIgnored(rules, path)) continue;
    if (isDirectory) yield* entriesBelow(context, path, withFolderIncluded(rules, path));
    else if (isSymlink) yield linkAt(context, path);
    else if (isFile) yield { path };
  }
}

/** Regular files and links, in a fixed order. Pipes, sockets and devices are passed over: opening one may never end. */
export async function listTree(context: ScanContext): Promise<TreeEntry[]> {
  const entries: TreeEntry[] = [];
  for await (const entry of entriesBelow(context, "", [])) {
    entries.push(entry);
    if (entries.length > MAX_FILES) {
      throw new Refusal("SOURCE_UNAVAILABLE", `${context.root} holds over ${MAX_FILES} files that are not ignored`);
    }
  }
  return entries;
}
