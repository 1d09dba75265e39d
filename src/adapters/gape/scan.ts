import { createHash, type Hash } from "node:crypto";
import { join, posix } from "node:path";
import { Refusal } from "../../platform/refusal.ts";
import { type DeclaredComponent, folderComponent, serviceComponents } from "./components.ts";
import { ContentReader } from "./contents.ts";
import { type Component, type InterfaceFile, type Snapshot, snapshotWithDigest } from "./format.ts";
import { distinctSorted } from "./ordering.ts";
import { ScanTimer } from "./scan_timer.ts";
import { readManifests } from "./read_manifests.ts";
import { Siblings } from "./siblings.ts";
import { listTree, type ScanContext, type TreeEntry, warnUnreadable } from "./walk.ts";

export function realRoot(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    throw new Refusal("SOURCE_UNAVAILABLE", `${path} does not exist or cannot be reached`);
  }
}

async function withFileDigests(
  declared: DeclaredComponent,
  entries: TreeEntry[],
  context: ScanContext,
  reader: ContentReader,
  onFile: () => void,
): Promise<Component> {
  const hash: Hash = createHash("sha256");
  const interfaces: InterfaceFile[] = [];
  let file_count = 0;
  for (const { path, linkTarget } of entries) {
    await context.timer.yieldIfDue();
    onFile();
    let content = `link ${linkTarget}`;
    try {
      if (linkTarget === undefined) {
        const { digest, kind } = await reader.read(join(context.root, path));
        // A snapshot kept in the tree is skipped. Otherwise writing it would change the tree that it describes.
        if (kind === "snapshot") continue;
        if (kind !== "other") interfaces.push({ path, kind, digest });
        content = digest;
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
      warnUnreadable(context, path, error);
      content = "unreadable";
    }
    hash.update(`${path}\0${content}\0`);
    file_count++;
  }
  return { ...declared, interfaces, file_count, files_digest: hash.digest("hex") };
}

/** Takes an architecture snapshot of a tree. `root` must have its links resolved, as by `realRoot`. */
export async function scan(
  root: string,
  timer: ScanTimer = new ScanTimer(),
  progress?: (done: number, total: number) => void,
): Promise<Snapshot> {
  const context: ScanContext = { root, timer, warnings: [] };
  const entries = await listTree(context);
  const manifests = await readManifests(context, entries);
  const siblings = new Siblings(manifests);
  const entriesByOwner = Map.groupBy(entries, ({ path }) => siblings.ownerOf(posix.dirname(path)));
  const manifestsByFolder = Map.groupBy(manifests, ({ folder }) => folder);
  const reader = new ContentReader(timer);
  let done = 0;
  const onFile = (): void => progress?.(++done, entries.length);
  const components: Component[] = [];
  // The root is always a component, so that every file has an owner.
  for (const folder of new Set([".", ...manifestsByFolder.keys()])) {
    const ownManifests = manifestsByFolder.get(folder) ?? [];
    const ownEntries = entriesByOwner.get(folder) ?? [];
    const declared = folderComponent(folder, ownManifests, siblings);
    components.push(await withFileDigests(declared, ownEntries, context, reader, onFile));
    for (const service of serviceComponents(folder, ownManifests, siblings)) {
      components.push(await withFileDigests(service, [], context, reader, onFile));
    }
  }
  return snapshotWithDigest(
    root,
    distinctSorted(components, ({ id, runtime }) => `${id}\0${runtime}`),
    distinctSorted(context.warnings),
  );
}
