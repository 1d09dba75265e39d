import { basename, dirname, join } from "node:path";
import type { JsonObject } from "../../platform/json.ts";
import { isInside } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import { differences } from "./comparison.ts";
import { countsOf, parseSnapshot, snapshotWithDigest } from "./format.ts";
import { ScanTimer } from "./scan_timer.ts";
import { scan } from "./scan.ts";

/** Hosts commonly stop waiting after a minute. */
const SCAN_SECONDS = 45;

/** Resolves the links in as much of a path as exists. Failing would reveal whether an unapproved folder exists. */
function realLocation(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    return dirname(path) === path ? path : join(realLocation(dirname(path)), basename(path));
  }
}

export async function validateSnapshot(bytes: Uint8Array, sourceScope: string[]): Promise<JsonObject> {
  const recorded = parseSnapshot(bytes);
  const root = realLocation(recorded.root);
  if (!sourceScope.some((approved) => isInside(realLocation(approved), root))) {
    throw new Refusal("SOURCE_SCOPE_NOT_APPROVED", `${recorded.root} is not inside an approved repository`);
  }
  const observed = await scan(root, new ScanTimer(SCAN_SECONDS));
  // The root may have moved behind a link; that alone is no drift.
  const current = snapshotWithDigest(recorded.root, observed.components, observed.warnings).digest === recorded.digest;
  const summary = { current, root, snapshot_digest: recorded.digest, counts: countsOf(observed) };
  return current ? summary : { ...summary, drift: differences(recorded, observed) };
}
