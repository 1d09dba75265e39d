import { join, resolve } from "node:path";
import { statIfPresent } from "../platform/files.ts";
import { requirePrivateDirectory } from "../platform/private_files.ts";
import { launchOf, programPath } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { commandLine } from "../platform/shell.ts";
import { decodeText } from "../platform/text.ts";
import { TOOL_GROUPS, type ToolGroup } from "../tools/tool.ts";
import type { Registration } from "./registration.ts";
import { readRegistrationBytes, REGISTRATION_FILE } from "./registration_file.ts";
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
  const madeByInit = statIfPresent(join(root, "releases")) && statIfPresent(registration);
  if (!madeByInit || statIfPresent(stateDirectoryOf(root))) return;
  throw new Refusal("WORKSPACE_NOT_FOUND", `${root} is the folder that init made, not its workspace`, {
    next_action: `Use --registration "${registration}", or that of a later setup.`,
  });
}

async function loadFromFolder(folder: string, settingsFile: string | undefined): Promise<Setup> {
  const root = resolve(folder);
  refuseInstallation(root);
  if (!settingsFile) return { root, settings: {}, locationArgs: ["--workspace", root] };
  const path = resolve(settingsFile);
  const { readSettings } = await import("./settings.ts");
  return { root, settings: readSettings(path), locationArgs: ["--workspace", root, "--settings", path] };
}

async function decodeRegistration(path: string, bytes: Uint8Array, skipSchema: boolean): Promise<Registration> {
  if (skipSchema) return JSON.parse(decodeText(bytes)) as Registration;
  const { parseRegistration } = await import("./registration.ts");
  return parseRegistration(path, bytes);
}

/**
 * Schemas are slow to load, so each is imported only when there is a file to check. The hook runs on every tool call,
 * and skips the registration's schema: bytes that match their digest were checked against it by `register`.
 */
export async function loadSetup(location: Location, { skipRegistrationSchema = false } = {}): Promise<Setup> {
  if ("workspace" in location) return await loadFromFolder(location.workspace, location.settings);
  const path = resolve(location.registration);
  const bytes = readRegistrationBytes(path, location.digest);
  const registration = await decodeRegistration(path, bytes, skipRegistrationSchema);
  const { workspace_root: root, settings = {} } = registration;
  requirePrivateDirectory(root);
  return { root, settings, registration, registrationPath: path, locationArgs: ["--registration", path] };
}

/** The whole command line that runs one of this program's commands on this workspace, for a person to paste. */
export function commandFor({ locationArgs }: Setup, ...args: string[]): string {
  // Whatever follows "--" is an operand, so the options go before it.
  const optionsEnd = args.includes("--") ? args.indexOf("--") : args.length;
  return commandLine(launchOf(programPath(), args.toSpliced(optionsEnd, 0, ...locationArgs)));
}

export function enabledGroups({ settings }: Setup): readonly ToolGroup[] {
  return settings.tool_groups ?? TOOL_GROUPS;
}
