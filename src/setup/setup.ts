import { resolve } from "node:path";
import { requirePrivateDirectory } from "../platform/private_files.ts";
import { launchOf, programPath } from "../platform/program.ts";
import { commandLine } from "../platform/shell.ts";
import { TOOL_GROUPS, type ToolGroup } from "../tools/tool.ts";
import { readRegistration, type Registration } from "./registration.ts";
import { readSettings, type Settings } from "./settings.ts";
import { packagedCatalog, type Release, verifyProgram } from "./verification.ts";

/** The two ways to name a workspace. */
export type Location =
  | { workspace: string; settings: string | undefined }
  | { registration: string; digest: string | undefined };

export interface Setup {
  root: string;
  settings: Settings;
  /** Absent when only a workspace folder was named. */
  registration?: Registration;
  /** The options that name this workspace again, from any folder. */
  locationArgs: string[];
}

export function loadSetup(location: Location): Setup {
  if ("workspace" in location) {
    const [root, file] = [resolve(location.workspace), location.settings && resolve(location.settings)];
    const locationArgs = ["--workspace", root, ...(file ? ["--settings", file] : [])];
    return { root, settings: file ? readSettings(file) : {}, locationArgs };
  }
  const path = resolve(location.registration);
  const registration = readRegistration(path, location.digest);
  const { workspace_root: root, settings = {} } = registration;
  requirePrivateDirectory(root);
  return { root, settings, registration, locationArgs: ["--registration", path] };
}

/** One of this program's commands on this workspace, whole, for a person to paste. */
export function commandFor({ locationArgs }: Setup, ...args: string[]): string {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return commandLine(launchOf(programPath(), args.toSpliced(end, 0, ...locationArgs)));
}

/** Undefined means unverified: there is no registration, and no catalog beside the program. */
export function verifySetup({ registration }: Setup): Release | undefined {
  if (registration) return verifyProgram(registration.catalog_path, registration.expected_release_catalog_digest);
  const packaged = packagedCatalog();
  return packaged && verifyProgram(packaged.path, packaged.digest);
}

export function enabledGroups({ settings }: Setup): readonly ToolGroup[] {
  return settings.tool_groups ?? TOOL_GROUPS;
}
