import { join, posix } from "node:path";
import { readBounded } from "../../platform/files.ts";
import { storableJson } from "../../platform/json.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { type PlacedManifest, table } from "./manifests/manifest.ts";
import { READERS } from "./manifests/readers.ts";
import { type Entry, MAX_MANIFEST_BYTES, type Walk } from "./walk.ts";

/** Parsers quote the text that they fail on, which may be a secret, so only the line number is kept. */
function faultOf(error: unknown): string {
  if (error instanceof Refusal) return `It is over ${MAX_MANIFEST_BYTES} bytes`;
  const line = table(error).line ??
    /(?:at line |:)(\d+)(?:, column|:\w+$)/.exec(messageOf(error).split("\n")[0] ?? "")?.[1];
  return `It could not be parsed${line ? ` at line ${Number(line)}` : ""}`;
}

/** A broken manifest still marks a component, so that a typo does not move its files to another. */
export async function readManifests(walk: Walk, entries: Entry[]): Promise<PlacedManifest[]> {
  const manifests: PlacedManifest[] = [];
  const files = entries.filter(({ linkTarget }) => linkTarget === undefined);
  const byName = Map.groupBy(files, ({ path }) => posix.basename(path));
  for (const [pattern, read] of READERS) {
    for (const [fileName, named] of byName) {
      if (!pattern.test(fileName)) continue;
      for (const { path } of named) {
        await walk.pace.breathe();
        const place = { path, folder: posix.dirname(path) };
        try {
          const bytes = readBounded(join(walk.root, path), MAX_MANIFEST_BYTES, "SOURCE_UNAVAILABLE");
          manifests.push(storableJson({ ...read(bytes, fileName), ...place }) as PlacedManifest);
        } catch (error) {
          walk.warnings.push({ path, code: "MANIFEST_UNPARSABLE", message: faultOf(error) });
          manifests.push({ ...place, runtime: "unknown", ecosystem: "", requirements: [] });
        }
      }
    }
  }
  return manifests;
}
