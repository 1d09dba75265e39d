import type { JsonObject } from "../../platform/json.ts";
import { newCycles } from "./cycles.ts";
import { type FileChanges, fileChanges, haveSameFiles } from "./file_changes.ts";
import { type Component, type Description, parseSnapshot, readersOf, type Snapshot } from "./format.ts";

/** One thing in a snapshot: the fields that identify it, and those that may change. */
interface Item {
  identity: JsonObject;
  details: JsonObject;
}

export type Changes = Record<"added" | "removed" | "changed", JsonObject[]>;

export type Section = "components" | "dependencies" | "edges" | "interfaces" | "warnings";

export type Differences = Record<Section, Changes> & {
  new_cycles: string[][];
  files: FileChanges;
  /** Only where the two were made by different versions of the manifest readers. */
  readers?: { before: number; after: number; note: string };
};

const OTHER_READERS = "The two were made by versions of this program that read manifests differently.";
const SAME_FILES_NOTE = `${OTHER_READERS} Their files are the same, so the project did not change.`;
const OTHER_FILES_NOTE = `${OTHER_READERS} Any component, dependency, edge, interface, warning or cycle listed here ` +
  "may come from that, and not from a change in the project. Files listed as added, removed or changed are the " +
  "project's own changes. For an exact answer, snapshot both states of the tree with one version.";

function byIdentity(items: Item[]): Map<string, Item> {
  return new Map(items.map((item) => [JSON.stringify(item.identity), item]));
}

/** The fields that differ, with their earlier and later values. Undefined when none does. */
function changeBetween(earlier: Item, later: Item): JsonObject | undefined {
  const before: JsonObject = {};
  const after: JsonObject = {};
  for (const [field, value] of Object.entries(later.details)) {
    if (JSON.stringify(earlier.details[field]) === JSON.stringify(value)) continue;
    before[field] = earlier.details[field];
    after[field] = value;
  }
  return Object.keys(after).length > 0 ? { ...later.identity, before, after } : undefined;
}

function changesOf(before: Item[], after: Item[]): Changes {
  const earlierItems = byIdentity(before);
  const laterItems = byIdentity(after);
  const changes: Changes = { added: [], removed: [], changed: [] };
  for (const [key, later] of laterItems) {
    const earlier = earlierItems.get(key);
    if (!earlier) {
      changes.added.push({ ...later.identity, ...later.details });
      continue;
    }
    const change = changeBetween(earlier, later);
    if (change) changes.changed.push(change);
  }
  for (const [key, earlier] of earlierItems) {
    if (!laterItems.has(key)) changes.removed.push({ ...earlier.identity, ...earlier.details });
  }
  return changes;
}

function componentItems({ id, name, runtime, manifests, file_count, files_digest }: Component): Item[] {
  return [{ identity: { id }, details: { name, runtime, manifests, file_count, files_digest } }];
}

/** A package may be declared more than once in a scope, as with one version per platform. */
function dependencyItems({ id, dependencies }: Component): Item[] {
  const groups = Map.groupBy(dependencies, ({ ecosystem, name, scope }) => JSON.stringify({ ecosystem, name, scope }));
  return [...groups].map(([key, group]) => ({
    identity: { component: id, ...JSON.parse(key) as JsonObject },
    details: { version: group.map(({ version }) => version).join(" | ") },
  }));
}

function edgeItems({ id, edges }: Component): Item[] {
  const byTarget = Map.groupBy(edges, ({ to }) => to);
  return [...byTarget].map(([to, group]) => ({
    identity: { from: id, to },
    details: { kinds: group.map(({ kind }) => kind) },
  }));
}

function interfaceItems({ id, interfaces }: Component): Item[] {
  return interfaces.map(({ path, kind, digest }) => ({ identity: { path }, details: { component: id, kind, digest } }));
}

function warningItems({ warnings }: Description): Item[] {
  return warnings.map(({ path, code, message }) => ({ identity: { path, code }, details: { message } }));
}

function architectureChanges(before: Description, after: Description): Omit<Differences, "files" | "readers"> {
  const changesIn = (itemsOf: (component: Component) => Item[]): Changes =>
    changesOf(before.components.flatMap(itemsOf), after.components.flatMap(itemsOf));
  return {
    components: changesIn(componentItems),
    dependencies: changesIn(dependencyItems),
    edges: changesIn(edgeItems),
    interfaces: changesIn(interfaceItems),
    warnings: changesOf(warningItems(before), warningItems(after)),
    new_cycles: newCycles(before.components, after.components),
  };
}

/** `files` is given by a caller that has the tree itself, and so knows more than two snapshots tell. */
export function differences(
  before: Description,
  after: Description,
  files: FileChanges = fileChanges(before, after),
): Differences {
  const versions = { before: readersOf(before), after: readersOf(after) };
  if (versions.before === versions.after) return { ...architectureChanges(before, after), files };
  // All else in a snapshot is derived from the files. Where those are the same, what differs is the readers' doing.
  const isUnchanged = haveSameFiles(before, after);
  return {
    readers: { ...versions, note: isUnchanged ? SAME_FILES_NOTE : OTHER_FILES_NOTE },
    ...architectureChanges(isUnchanged ? after : before, after),
    files,
  };
}

export type Comparison = Differences & Record<"before" | "after", Pick<Snapshot, "root" | "digest">>;

export function compareSnapshots(before: Snapshot, after: Snapshot): Comparison {
  return {
    before: { root: before.root, digest: before.digest },
    after: { root: after.root, digest: after.digest },
    ...differences(before, after),
  };
}

export function compareInputs(beforeBytes: Uint8Array, afterBytes: Uint8Array): JsonObject {
  return compareSnapshots(parseSnapshot(beforeBytes, "earlier snapshot"), parseSnapshot(afterBytes, "later snapshot"));
}
