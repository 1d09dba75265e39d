import { createHash, type Hash } from "node:crypto";
import { join, posix } from "node:path";
import { Refusal } from "../../platform/refusal.ts";
import { type Declared, folderComponent, serviceComponents } from "./components.ts";
import { ContentReader } from "./contents.ts";
import { type Component, type InterfaceFile, sealed, type Snapshot } from "./format.ts";
import { distinctSorted } from "./ordering.ts";
import { Pace } from "./scan_timer.ts";
import { readManifests } from "./read_manifests.ts";
import { Siblings } from "./siblings.ts";
import { type Entry, listTree, type Walk, warnUnreadable } from "./walk.ts";

export function realRoot(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    throw new Refusal("SOURCE_UNAVAILABLE", `${path} does not exist or cannot be reached`);
  }
}

async function withFiles(
  declared: Declared,
  entries: Entry[],
  walk: Walk,
  reader: ContentReader,
  onFile: () => void,
): Promise<Component> {
  const hash: Hash = createHash("sha256");
  const interfaces: InterfaceFile[] = [];
  let file_count = 0;
  for (const { path, linkTarget } of entries) {
    await walk.pace.breathe();
    onFile();
    let content = `link ${linkTarget}`;
    try {
      if (linkTarget === undefined) {
        const { digest, kind } = await reader.read(join(walk.root, path));
        // A snapshot kept in the tree is no part of it, or writing one would make it drift.
        if (kind === "snapshot") continue;
        if (kind !== "other") interfaces.push({ path, kind, digest });
        content = digest;
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
      warnUnreadable(walk, path, error);
      content = "unreadable";
    }
    hash.update(`${path}\0${content}\0`);
    file_count++;
  }
  return { ...declared, interfaces, file_count, files_digest: hash.digest("hex") };
}

/** `root` is a real path. */
export async function scan(
  root: string,
  pace: Pace = new Pace(),
  progress?: (done: number, total: number) => void,
): Promise<Snapshot> {
  const walk: Walk = { root, pace, warnings: [] };
  const entries = await listTree(walk);
  const manifests = await readManifests(walk, entries);
  const siblings = new Siblings(manifests);
  const owned = Map.groupBy(entries, ({ path }) => siblings.ownerOf(posix.dirname(path)));
  const byFolder = Map.groupBy(manifests, ({ folder }) => folder);
  const reader = new ContentReader(pace);
  let done = 0;
  const onFile = (): void => progress?.(++done, entries.length);
  const components: Component[] = [];
  // The root is always a component, so that every file has an owner.
  for (const folder of new Set([".", ...byFolder.keys()])) {
    const own = byFolder.get(folder) ?? [];
    components.push(
      await withFiles(folderComponent(folder, own, siblings), owned.get(folder) ?? [], walk, reader, onFile),
    );
    for (const service of serviceComponents(folder, own, siblings)) {
      components.push(await withFiles(service, [], walk, reader, onFile));
    }
  }
  return sealed(
    root,
    distinctSorted(components, ({ id, runtime }) => `${id}\0${runtime}`),
    distinctSorted(walk.warnings),
  );
}
