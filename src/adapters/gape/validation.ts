import { basename, dirname, join, posix } from "node:path";
import { canonicalJson } from "../../platform/digest.ts";
import type { JsonObject } from "../../platform/json.ts";
import { isInside } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import { differences } from "./comparison.ts";
import { fileChanges, haveSameFiles } from "./file_changes.ts";
import { digestOfFiles, foldersOf, indexByFile, ownerAmong } from "./file_index.ts";
import { countsOf, type Description, parseSnapshot, READERS_VERSION, readersOf } from "./format.ts";
import { ScanTimer } from "./scan_timer.ts";
import { type Observation, observe } from "./scan.ts";

/** Hosts commonly stop waiting after a minute. */
const SCAN_SECONDS = 45;

const OTHER_READERS_NOTE = "The snapshot was made by a version of this program that reads manifests differently. " +
  "Its files are unchanged; what it says of them was not checked. The counts are this version's. " +
  "Take a new snapshot to record what this version finds.";

/** Resolves the links in as much of a path as exists. Failing would reveal whether an unapproved folder exists. */
function realLocation(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    return dirname(path) === path ? path : join(realLocation(dirname(path)), basename(path));
  }
}

/** The recorded components with today's files in them. Today's readers may draw other borders between components. */
function withinRecordedComponents(recorded: Description, { description, files }: Observation): Description {
  // The root owns what no other component does, so that a snapshot cannot pass by leaving components out.
  const owners = new Set([".", ...foldersOf(recorded).keys()]);
  const filesByOwner = Map.groupBy(files, ({ path }) => ownerAmong(owners, posix.dirname(path)));
  const components = [...owners].map((id) => {
    const owned = filesByOwner.get(id) ?? [];
    const undeclared = { name: id, runtime: "none", manifests: [], dependencies: [], edges: [], interfaces: [] };
    return { id, ...undeclared, file_count: owned.length, files_digest: digestOfFiles(owned) };
  });
  return { ...description, components };
}

function verdictOn(recorded: Description, observation: Observation): JsonObject {
  const observed = { ...observation.description, files: indexByFile(observation.files) };
  if (readersOf(recorded) === READERS_VERSION) {
    const findings = ({ components, warnings }: Description): string => canonicalJson([components, warnings]);
    const current = findings(recorded) === findings(observed);
    return current ? { current } : { current, drift: differences(recorded, observed) };
  }
  const regrouped = { ...withinRecordedComponents(recorded, observation), files: observed.files };
  if (!haveSameFiles(recorded, regrouped)) {
    return { current: false, drift: differences(recorded, observed, fileChanges(recorded, regrouped)) };
  }
  return { current: true, readers: { before: readersOf(recorded), after: READERS_VERSION, note: OTHER_READERS_NOTE } };
}

export async function validateSnapshot(bytes: Uint8Array, sourceScope: string[]): Promise<JsonObject> {
  const recorded = parseSnapshot(bytes);
  const root = realLocation(recorded.root);
  if (!sourceScope.some((approved) => isInside(realLocation(approved), root))) {
    throw new Refusal("SOURCE_SCOPE_NOT_APPROVED", `${recorded.root} is not inside an approved repository`);
  }
  // The root may have moved behind a link; that alone is no drift.
  const observation = await observe(root, new ScanTimer(SCAN_SECONDS));
  const { current, ...reasons } = verdictOn(recorded, observation);
  return { current, root, snapshot_digest: recorded.digest, counts: countsOf(observation.description), ...reasons };
}
