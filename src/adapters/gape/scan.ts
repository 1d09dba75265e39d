import { join, posix } from "node:path";
import { Refusal } from "../../platform/refusal.ts";
import { type DeclaredComponent, folderComponent, serviceComponents } from "./components.ts";
import { ContentReader } from "./contents.ts";
import { digestOfFiles, fileIndexes, type TreeFile } from "./file_index.ts";
import { type Component, type Description, READERS_VERSION, type Snapshot, snapshotWithDigest } from "./format.ts";
import { distinctSorted } from "./ordering.ts";
import { ScanTimer } from "./scan_timer.ts";
import { readManifests } from "./read_manifests.ts";
import { Siblings } from "./siblings.ts";
import { listTree, type ScanContext, type TreeEntry, warnUnreadable } from "./walk.ts";

type Progress = (done: number, total: number) => void;

/** All that a scan saw, before it is cut to a snapshot's size. */
export interface Observation {
  description: Description;
  files: TreeFile[];
}

export function realRoot(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    throw new Refusal("SOURCE_UNAVAILABLE", `${path} does not exist or cannot be reached`);
  }
}

/** Undefined for a snapshot that is kept in the tree. Otherwise writing it would change the tree that it describes. */
async function readFile(
  context: ScanContext,
  reader: ContentReader,
  { path, linkTarget }: TreeEntry,
): Promise<TreeFile | undefined> {
  if (linkTarget !== undefined) return { path, kind: "link", content: `link ${linkTarget}` };
  try {
    const { digest, kind } = await reader.read(join(context.root, path));
    return kind === "snapshot" ? undefined : { path, kind, content: digest };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    warnUnreadable(context, path, error);
    return { path, kind: "unreadable", content: "unreadable" };
  }
}

async function readFiles(context: ScanContext, entries: TreeEntry[], progress?: Progress): Promise<TreeFile[]> {
  const reader = new ContentReader(context.timer);
  const files: TreeFile[] = [];
  for (const [index, entry] of entries.entries()) {
    await context.timer.yieldIfDue();
    progress?.(index + 1, entries.length);
    const file = await readFile(context, reader, entry);
    if (file) files.push(file);
  }
  return files;
}

function withFiles(declared: DeclaredComponent, files: TreeFile[]): Component {
  const interfaces = files.flatMap(({ path, kind, content }) =>
    kind === "openapi" || kind === "proto" || kind === "graphql" ? [{ path, kind, digest: content }] : []
  );
  return { ...declared, interfaces, file_count: files.length, files_digest: digestOfFiles(files) };
}

/** `root` must have its links resolved, as by `realRoot`. */
export async function observe(root: string, timer: ScanTimer, progress?: Progress): Promise<Observation> {
  const context: ScanContext = { root, timer, warnings: [], ignoreFiles: [] };
  const entries = await listTree(context);
  const manifests = await readManifests(context, entries);
  const siblings = new Siblings(manifests);
  const files = await readFiles(context, entries, progress);
  const filesByOwner = Map.groupBy(files, ({ path }) => siblings.ownerOf(posix.dirname(path)));
  const manifestsByFolder = Map.groupBy(manifests, ({ folder }) => folder);
  const components: Component[] = [];
  // The root is always a component, so that every file has an owner.
  for (const folder of new Set([".", ...manifestsByFolder.keys()])) {
    const ownManifests = manifestsByFolder.get(folder) ?? [];
    await timer.yieldIfDue();
    const declared = folderComponent(folder, ownManifests, siblings);
    components.push(withFiles(declared, filesByOwner.get(folder) ?? []));
    for (const service of serviceComponents(folder, ownManifests, siblings)) {
      components.push(withFiles(service, []));
    }
  }
  const description = {
    readers: READERS_VERSION,
    components: distinctSorted(components, ({ id, runtime }) => `${id}\0${runtime}`),
    warnings: distinctSorted(context.warnings),
  };
  return { description, files };
}

/** Takes an architecture snapshot of a tree. `root` must have its links resolved, as by `realRoot`. */
export async function scan(root: string, timer: ScanTimer = new ScanTimer(), progress?: Progress): Promise<Snapshot> {
  const { description, files } = await observe(root, timer, progress);
  return snapshotWithDigest(root, description, fileIndexes(files));
}
