// The numbered setups of an installation, which are also its history: each one's receipt names a release.
import { join } from "node:path";
import { hasCurrentSetup, readCurrentSetup, readReceipt } from "../config/installation.ts";
import { statIfPresent } from "../platform/files.ts";
import { isObject } from "../platform/json.ts";
import { Refusal } from "../platform/refusal.ts";
import type { SetupReceipt } from "./register.ts";
import type { Release } from "./verification.ts";

/** The highest first. A person may have removed some. */
function setupNumbers(home: string): number[] {
  return [...Deno.readDirSync(home)].flatMap(({ name }) => /^setup-([1-9]\d*)$/.exec(name)?.[1] ?? [])
    .map(Number).sort((a, b) => b - a);
}

export function setupNames(home: string): string[] {
  return setupNumbers(home).map((number) => `setup-${number}`);
}

export function nextSetupName(home: string): string {
  return `setup-${(setupNumbers(home)[0] ?? 0) + 1}`;
}

/** The current setup, and then those before it. An upgrade that was killed may have left a later one, which is omitted. */
export function setupHistory(home: string): string[] {
  const names = setupNames(home);
  if (!hasCurrentSetup(home)) return names;
  const { setup } = readCurrentSetup(home);
  return [setup, ...names.slice(names.indexOf(setup) + 1)];
}

/** A damaged receipt is left out, so that `init --from` can replace its setup. */
export function receiptsOf(home: string, names: string[]): SetupReceipt[] {
  return names.flatMap((name) => {
    try {
      const receipt: unknown = statIfPresent(join(home, name)) && readReceipt(join(home, name));
      return isObject(receipt) && typeof receipt.program_path === "string" ? [receipt as unknown as SetupReceipt] : [];
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  });
}

/** A version with a suffix, such as 0.3.0-rc.1, comes before the one without. */
export function compareVersions(a: string, b: string): number {
  const key = (version: string): string =>
    version.replace(/\d+/g, (digits) => digits.padStart(12, "0")) + (version.includes("-") ? "" : "~");
  return key(a) === key(b) ? 0 : key(a) < key(b) ? -1 : 1;
}

/** Two builds of one version have no order, except that the installation has moved on from one of them. */
export function refuseDowngrade(home: string, { catalog, catalogDigest }: Release): void {
  const [current, ...earlier] = receiptsOf(home, setupHistory(home));
  if (!current || current.release_catalog_digest === catalogDigest) return;
  const order = compareVersions(catalog.version, current.version);
  const wasReplaced = earlier.some(({ release_catalog_digest }) => release_catalog_digest === catalogDigest);
  if (order > 0 || (order === 0 && !wasReplaced)) return;
  const ours = order < 0 ? `the older ${catalog.version}` : "a build that it has replaced";
  throw new Refusal("OUTPUT_DIRECTORY_NOT_FRESH", `${home} has release ${current.version}, and this is ${ours}`, {
    next_action: "Run init from the installed program or a newer package. To go back on purpose, add --downgrade.",
  });
}
