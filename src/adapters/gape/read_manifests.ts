import { join, posix } from "node:path";
import { readBounded } from "../../platform/files.ts";
import { storableJson } from "../../platform/json.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { decodeText } from "../../platform/text.ts";
import { withoutMergedSettings } from "./manifests/compose.ts";
import { asTable, LimitError, type PlacedManifest } from "./manifests/manifest.ts";
import { isTooLargeGlob } from "./manifests/members.ts";
import { folderAndAncestors } from "./manifests/paths.ts";
import { FURTHER_REQUIREMENTS, type Reader, READERS } from "./manifests/readers.ts";
import { readRequirementsTxt } from "./manifests/requirements_txt.ts";
import { ManifestSource, TreeFiles } from "./manifests/source.ts";
import { UNREAD_KINDS } from "./manifests/unread_kinds.ts";
import { unresolvedWarnings } from "./unresolved.ts";
import { isPassedOver, MAX_MANIFEST_BYTES, type ScanContext, type TreeEntry } from "./walk.ts";

/** Parsers quote the text that they fail on, which may be a secret, so only the line number is kept. */
function parseFailureMessage(error: unknown): string {
  if (error instanceof Refusal) return `It is over ${MAX_MANIFEST_BYTES} bytes`;
  if (error instanceof LimitError) return error.message;
  // The TOML parser gives the line as a field. The others give it in the first line of their message.
  const [headline = ""] = messageOf(error).split("\n");
  const line = asTable(error).line ?? /(?:at line |:)(\d+)(?:, column|:\w+$)/.exec(headline)?.[1];
  return `It could not be parsed${line ? ` at line ${Number(line)}` : ""}`;
}

function manifestBytes({ root }: ScanContext, path: string): Uint8Array {
  return readBounded(join(root, path), MAX_MANIFEST_BYTES, "SOURCE_UNAVAILABLE");
}

function readManifest(context: ScanContext, source: ManifestSource, read: Reader): PlacedManifest {
  const { path, folder } = source;
  try {
    const manifest = read(manifestBytes(context, path), source);
    if (manifest.members?.some(isTooLargeGlob)) {
      source.unresolved.add("a pattern of members that is too large");
      manifest.members = manifest.members.filter((glob) => !isTooLargeGlob(glob));
    }
    return storableJson({ ...manifest, path, folder, unresolved: [...source.unresolved] }) as PlacedManifest;
  } catch (error) {
    context.warnings.push({ path, code: "MANIFEST_UNPARSABLE", message: parseFailureMessage(error) });
    // A broken manifest still marks a component, so that a typo does not move its files to another.
    return { path, folder, runtime: "unknown", ecosystem: "", requirements: [], unresolved: [] };
  }
}

/** Lists such as `requirements-dev.txt` and `requirements/test.txt` that no manifest has included. */
async function readFurtherRequirements(
  context: ScanContext,
  tree: TreeFiles,
  paths: string[],
): Promise<PlacedManifest[]> {
  const isCompiled = (path: string): boolean => path.endsWith(".in") && tree.has(path.replace(/in$/, "txt"));
  const unread = paths.filter((path) =>
    FURTHER_REQUIREMENTS.test(path) && posix.basename(path) !== "requirements.txt" && !tree.included.has(path) &&
    !isCompiled(path)
  );
  const manifests: PlacedManifest[] = [];
  for (const path of unread) {
    await context.timer.yieldIfDue();
    const manifest = readManifest(context, new ManifestSource(path, tree), readRequirementsTxt);
    // A folder of lists describes the project around it.
    const isInListFolder = posix.basename(manifest.folder) === "requirements";
    manifests.push(isInListFolder ? { ...manifest, folder: posix.dirname(manifest.folder) } : manifest);
  }
  return manifests;
}

/** "No dependencies" and "dependencies that were not read" must not look alike. */
function warnOfUnreadManifests(context: ScanContext, tree: TreeFiles, links: TreeEntry[]): void {
  const warn = (path: string, message: string): void => {
    context.warnings.push({ path, code: "MANIFEST_NOT_READ", message });
  };
  for (const [name, paths] of tree.byName) {
    const unread = UNREAD_KINDS.find(({ fileName }) => fileName.test(name));
    if (!unread) continue;
    for (const path of paths) {
      const text = unread.holding && tree.parse(path, decodeText)?.content;
      if (text === undefined || unread.holding?.test(text)) warn(path, `${unread.kind} manifests are not read`);
    }
  }
  const patterns = [...READERS.map(([fileName]) => fileName), ...UNREAD_KINDS.map(({ fileName }) => fileName)];
  // A link out of the root has its own warning.
  for (const { path } of links.filter(({ linkTarget }) => linkTarget)) {
    if (patterns.some((one) => one.test(posix.basename(path)))) warn(path, "It is a link, and was not followed");
  }
}

/** Every manifest of the tree, in the order of READERS. Whatever is not read or not resolved becomes a warning. */
export async function readManifests(context: ScanContext, entries: TreeEntry[]): Promise<PlacedManifest[]> {
  const paths = entries.filter(({ linkTarget }) => linkTarget === undefined).map(({ path }) => path);
  const links = new Set(entries.filter(({ linkTarget }) => linkTarget !== undefined).map(({ path }) => path));
  const isUnseen = (path: string): boolean =>
    isPassedOver(context, path) || folderAndAncestors(path).some((one) => links.has(one));
  const tree = new TreeFiles(paths, (path) => manifestBytes(context, path), isUnseen);
  const manifests: PlacedManifest[] = [];
  for (const [pattern, read] of READERS) {
    for (const [fileName, named] of tree.byName) {
      if (!pattern.test(fileName)) continue;
      for (const path of named) {
        await context.timer.yieldIfDue();
        manifests.push(readManifest(context, new ManifestSource(path, tree), read));
      }
    }
  }
  manifests.push(...await readFurtherRequirements(context, tree, paths));
  warnOfUnreadManifests(context, tree, entries);
  const merged = withoutMergedSettings(manifests);
  context.warnings.push(...unresolvedWarnings(merged, tree));
  return merged;
}
