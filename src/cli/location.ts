import { dirname, resolve } from "node:path";
import { workspaceOfInstallation } from "../config/installation.ts";
import { installedLocation, type Location } from "../config/setup.ts";
import { stateDirectoryOf } from "../config/state_directory.ts";
import { statIfPresent } from "../platform/files.ts";
import { IS_WINDOWS } from "../platform/program.ts";
import { posixWord, powerShellString } from "../platform/shell.ts";
import { UsageError } from "./command.ts";
import { warn } from "./output.ts";

export const LOCATION_OPTIONS = {
  "workspace": { value: "DIR", help: "The workspace folder" },
  "settings": { value: "FILE", help: "Settings, with --workspace" },
  "registration": { value: "FILE", help: "A registration.json, instead of --workspace" },
  "registration-sha256": { value: "HEX", help: "The digest that the registration must have" },
  "installation": { value: "DIR", help: "The folder that init made, for its current setup" },
} as const;

export type LocationValues = Partial<Record<keyof typeof LOCATION_OPTIONS, string>>;

/** For what a host or a service starts, which must not depend on the folder that it starts in. */
export function locationOf(values: LocationValues): Location {
  const { workspace, settings, registration, "registration-sha256": digest, installation } = values;
  if (workspace && !registration && !digest && !installation) return { workspace, settings };
  if (registration && !workspace && !settings && !installation) return { registration, digest };
  if (installation && !workspace && !settings && !registration && !digest) return { installation };
  throw new UsageError(
    "Give either --workspace DIR [--settings FILE], or --registration FILE [--registration-sha256 HEX], " +
      "or --installation DIR",
  );
}

function nearestWorkspace(folder: string): string | undefined {
  if (statIfPresent(stateDirectoryOf(folder))?.isDirectory) return folder;
  return dirname(folder) === folder ? undefined : nearestWorkspace(dirname(folder));
}

function impliedWorkspace(): { folder: string; source: string } | undefined {
  const named = Deno.env.get("PACKR_WORKSPACE");
  if (named) return { folder: resolve(named), source: "from PACKR_WORKSPACE" };
  const folder = nearestWorkspace(Deno.cwd());
  return folder === undefined ? undefined : { folder, source: "the nearest with a .packr folder" };
}

function realPathOf(folder: string): string {
  return statIfPresent(folder) ? Deno.realPathSync(folder) : resolve(folder);
}

/** The plugins write to the installation's record, so another one would seem to say that nothing has happened. */
function warnIfNotInstalled(folder: string): void {
  const installation = installedLocation()?.installation;
  if (installation === undefined) return;
  try {
    if (realPathOf(workspaceOfInstallation(installation)) === realPathOf(folder)) return;
  } catch {
    // A damaged installation must not stop a command on another workspace. `doctor` reports the damage.
    return;
  }
  const flag = `--installation ${(IS_WINDOWS ? powerShellString : posixWord)(installation)}`;
  warn(`${resolve(folder)} is not this installation's workspace. For the record that its plugins keep, give ${flag}`);
}

/** For a person's commands, which need no flag. Any record but that of the program's own installation is named on standard error. */
export function findLocation(values: LocationValues): Location {
  const { workspace, settings, registration, "registration-sha256": digest, installation } = values;
  if (workspace || registration || digest || installation) {
    const location = locationOf(values);
    if (workspace) warnIfNotInstalled(workspace);
    return location;
  }
  const implied = impliedWorkspace();
  const installed = settings ? undefined : installedLocation();
  if (implied) {
    // The folder alone would lose the settings that the installation has for it.
    if (installed && workspaceOfInstallation(installed.installation) === implied.folder) return installed;
    warn(`Using the workspace ${implied.folder} (${implied.source}).`);
    warnIfNotInstalled(implied.folder);
    return { workspace: implied.folder, settings };
  }
  if (installed) return installed;
  throw new UsageError(
    `No workspace was found: there is no .packr folder in ${Deno.cwd()} or above it.\n` +
      "Next: Give --workspace DIR, --registration FILE or --installation DIR, or set PACKR_WORKSPACE.",
  );
}
