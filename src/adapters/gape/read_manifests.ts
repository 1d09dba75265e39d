import { join, posix } from "node:path";
import { readBounded } from "../../platform/files.ts";
import { storableJson } from "../../platform/json.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { asTable, type PlacedManifest } from "./manifests/manifest.ts";
import { type Reader, READERS } from "./manifests/readers.ts";
import { MAX_MANIFEST_BYTES, type ScanContext, type TreeEntry } from "./walk.ts";

/** Parsers quote the text that they fail on, which may be a secret, so only the line number is kept. */
function parseFailureMessage(error: unknown): string {
  if (error instanceof Refusal) return `It is over ${MAX_MANIFEST_BYTES} bytes`;
  // The TOML parser gives the line as a field. The others give it in the first line of their message.
  const [headline = ""] = messageOf(error).split("\n");
  const line = asTable(error).line ?? /(?:at line |:)(\d+)(?:, column|:\w+$)/.exec(headline)?.[1];
  return `It could not be parsed${line ? ` at line ${Number(line)}` : ""}`;
}

function readManifest(context: ScanContext, path: string, read: Reader): PlacedManifest {
  const place = { path, folder: posix.dirname(path) };
  try {
    const bytes = readBounded(join(context.root, path), MAX_MANIFEST_BYTES, "SOURCE_UNAVAILABLE");
    return storableJson({ ...read(bytes, posix.basename(path)), ...place }) as PlacedManifest;
  } catch (error) {
    context.warnings.push({ path, code: "MANIFEST_UNPARSABLE", message: parseFailureMessage(error) });
    // A broken manifest still marks a component, so that a typo does not move its files to another.
    return { ...place, runtime: "unknown", ecosystem: "", requirements: [] };
  }
}

/** Every manifest of the tree, in the order of READERS. */
export async function readManifests(context: ScanContext, entries: TreeEntry[]): Promise<PlacedManifest[]> {
  const manifests: PlacedManifest[] = [];
  const files = entries.filter(({ linkTarget }) => linkTarget === undefined);
  const byName = Map.groupBy(files, ({ path }) => posix.basename(path));
  for (const [pattern, read] of READERS) {
    for (const [fileName, named] of byName) {
      if (!pattern.test(fileName)) continue;
      for (const { path } of named) {
        await context.timer.yieldIfDue();
        manifests.push(readManifest(context, path, read));
      }
    }
  }
  return manifests;
}
