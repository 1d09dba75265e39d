import { join, resolve } from "node:path";
import { statIfPresent } from "../platform/files.ts";
import { requirePrivateDirectory } from "../platform/private_files.ts";
import { IS_WINDOWS, type Launch, launchOf, PROGRAM_NAME, programPath, withArguments } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { commandLine } from "../platform/shell.ts";
import { decodeText } from "../platform/text.ts";
import { TOOL_GROUPS, type ToolGroup } from "../tools/tool.ts";
import {
  type CurrentSetup,
  hasCurrentSetup,
  installationHolding,
  PROGRAM_FOLDER,
  readCurrentSetup,
  readRegistrationBytes,
  registrationPathOf,
  RELEASES_FOLDER,
} from "./installation.ts";
import type { Registration } from "./registration.ts";
import type { Settings } from "./settings.ts";
import { stateDirectoryOf } from "./state_directory.ts";

/** The ways to name a workspace: its folder, a registration, or an installation for its current setup. */
export type Location =
  | { workspace: string; settings: string | undefined }
  | { registration: string; digest: string | undefined }
  | { installation: string };

export interface Setup {
  root: string;
  settings: Settings;
  /** Absent when only a workspace folder was named. */
  registration?: Registration;
  registrationPath?: string;
  /** Present when the setup was named as an installation's current one. */
  installation?: CurrentSetup;
  /** That installation's command for people, if it has one that passes any word on as it is. */
  shortCommand?: string;
  /** The options that name this workspace again, from any folder. */
  locationArgs: string[];
}

/** The folder given to `init` is easily taken for its workspace, and would read as an empty record. */
function refuseInstallation(root: string): void {
  const registration = registrationPathOf(root, "setup-1");
  const madeByInit = statIfPresent(join(root, RELEASES_FOLDER)) && statIfPresent(registration);
  if (!madeByInit || statIfPresent(stateDirectoryOf(root))) return;
  throw new Refusal("WORKSPACE_NOT_FOUND", `${root} is the folder that init made, not its workspace`, {
    next_action: hasCurrentSetup(root)
      ? `Use --installation "${root}".`
      : `Use --registration "${registration}", or that of a later setup.`,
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

async function loadRegistered(file: string, digest: string | undefined, skipSchema: boolean): Promise<Setup> {
  const path = resolve(file);
  const registration = await decodeRegistration(path, readRegistrationBytes(path, digest), skipSchema);
  const { workspace_root: root, settings = {} } = registration;
  requirePrivateDirectory(root);
  return { root, settings, registration, registrationPath: path, locationArgs: ["--registration", path] };
}

async function loadCurrent(folder: string, skipSchema: boolean): Promise<Setup> {
  const home = resolve(folder);
  const current = readCurrentSetup(home);
  const setup = await loadRegistered(registrationPathOf(home, current.setup), current.registration_sha256, skipSchema);
  // On Windows a portable package's is a batch file, in which an agent's text could become a command.
  const shortCommand = IS_WINDOWS ? undefined : join(home, PROGRAM_FOLDER, PROGRAM_NAME);
  return { ...setup, installation: current, shortCommand, locationArgs: ["--installation", home] };
}

/**
 * Schemas are slow to load, so each is imported only when there is a file to check. The hook runs on every tool call,
 * and skips the registration's schema: bytes that match their digest were checked against it by `register`.
 */
export async function loadSetup(location: Location, { skipRegistrationSchema = false } = {}): Promise<Setup> {
  if ("workspace" in location) return await loadFromFolder(location.workspace, location.settings);
  if ("installation" in location) return await loadCurrent(location.installation, skipRegistrationSchema);
  return await loadRegistered(location.registration, location.digest, skipRegistrationSchema);
}

/** The current setup of the installation that this copy of the program lies in. Undefined for any other copy. */
export function installedLocation(): { installation: string } | undefined {
  const installation = installationHolding(programPath());
  return installation === undefined ? undefined : { installation };
}

/** How to run one of this program's commands on this workspace. */
export function launchFor({ installation, shortCommand, locationArgs }: Setup, ...args: string[]): Launch {
  // Whatever follows "--" is an operand, so the options go before it.
  const optionsEnd = args.includes("--") ? args.indexOf("--") : args.length;
  // An upgrade replaces an installation's program, after which a running copy no longer has a path of its own.
  const short = shortCommand && statIfPresent(shortCommand) ? { command: shortCommand, args: [] } : undefined;
  const program = short ?? installation?.launch ?? launchOf(programPath(), []);
  return withArguments(program, args.toSpliced(optionsEnd, 0, ...locationArgs));
}

/** Like `launchFor`, for a command on something that an agent named. A name may start with a dash, like an option. */
export function launchOn(setup: Setup, command: string[], name: string | string[], options: string[] = []): Launch {
  const names = [name].flat();
  const isLikeOption = names.some((one) => one.startsWith("-"));
  return launchFor(setup, ...command, ...isLikeOption ? [...options, "--", ...names] : [...names, ...options]);
}

/** The whole command line, for a person to paste. */
export function commandFor(setup: Setup, ...args: string[]): string {
  return commandLine(launchFor(setup, ...args));
}

export function commandOn(setup: Setup, command: string[], name: string, options: string[] = []): string {
  return commandLine(launchOn(setup, command, name, options));
}

export function enabledGroups({ settings }: Setup): readonly ToolGroup[] {
  return settings.tool_groups ?? TOOL_GROUPS;
}

export function isInPostgres({ settings }: Pick<Setup, "settings">): boolean {
  return settings.store?.kind === "postgres";
}
