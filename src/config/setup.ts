import { join, resolve } from "node:path";
import { statIfPresent } from "../platform/files.ts";
import { requirePrivateDirectory } from "../platform/private_files.ts";
import { launchOf, programPath } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { commandLine } from "../platform/shell.ts";
import { decodeText } from "../platform/text.ts";
import { TOOL_GROUPS, type ToolGroup } from "../tools/tool.ts";
import type { Registration } from "./registration.ts";
import { registeredBytes, REGISTRATION_FILE } from "./registration_file.ts";
import type { Settings } from "./settings.ts";
import { stateDirectoryOf } from "./state_directory.ts";

/** The two ways to name a workspace. */
export type Location =
  | { workspace: string; settings: string | undefined }
  | { registration: string; digest: string | undefined };

export interface Setup {
  root: string;
  settings: Settings;
  /** Absent when only a workspace folder was named. */
  registration?: Registration;
  registrationPath?: string;
  /** The options that name this workspace again, from any folder. */
  locationArgs: string[];
}

/** The folder given to `init` is easily taken for its workspace, and would read as an empty record. */
function refuseInstallation(root: string): void {
  const registration = join(root, "setup-1", REGISTRATION_FILE);
  if (!statIfPresent(join(root, "releases")) || !statIfPresent(registration) || statIfPresent(stateDirectoryOf(root))) {
    return;
  }
  throw new Refusal("WORKSPACE_NOT_FOUND", `${root} is the folder that init made, not its workspace`, {
    next_action: `Use --registration "${registration}", or that of a later setup.`,
  });
}

/**
 * Schemas are loaded only to check a file. `trusting` takes a registration that matches its digest as `register`
 * checked it, for the hook, which runs on every tool call.
 */
export async function loadSetup(location: Location, trusting = false): Promise<Setup> {
  if ("workspace" in location) {
    const [root, file] = [resolve(location.workspace), location.settings && resolve(location.settings)];
    refuseInstallation(root);
    const locationArgs = ["--workspace", root, ...(file ? ["--settings", file] : [])];
    return { root, settings: file ? (await import("./settings.ts")).readSettings(file) : {}, locationArgs };
  }
  const path = resolve(location.registration);
  const bytes = registeredBytes(path, location.digest);
  const registration = trusting
    ? JSON.parse(decodeText(bytes)) as Registration
    : (await import("./registration.ts")).parseRegistration(path, bytes);
  const { workspace_root: root, settings = {} } = registration;
  requirePrivateDirectory(root);
  return { root, settings, registration, registrationPath: path, locationArgs: ["--registration", path] };
}

/** One of this program's commands on this workspace, whole, for a person to paste. */
export function commandFor({ locationArgs }: Setup, ...args: string[]): string {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return commandLine(launchOf(programPath(), args.toSpliced(end, 0, ...locationArgs)));
}

export function enabledGroups({ settings }: Setup): readonly ToolGroup[] {
  return settings.tool_groups ?? TOOL_GROUPS;
}
