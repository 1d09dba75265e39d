import { resolve } from "node:path";
import { requirePrivateDirectory } from "../platform/private_files.ts";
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
}

export function loadSetup(location: Location): Setup {
  if ("workspace" in location) {
    return { root: resolve(location.workspace), settings: location.settings ? readSettings(location.settings) : {} };
  }
  const registration = readRegistration(resolve(location.registration), location.digest);
  requirePrivateDirectory(registration.workspace_root);
  return { root: registration.workspace_root, settings: registration.settings ?? {}, registration };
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
