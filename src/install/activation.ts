import { basename, dirname, join } from "node:path";
import { type CurrentSetup, hasCurrentSetup, PROGRAM_FOLDER, readCurrentSetup } from "../config/installation.ts";
import { loadSetup } from "../config/setup.ts";
import { hasHooks, HOOK_HOST_NAMES } from "../hosts/hosts.ts";
import { withArguments } from "../platform/program.ts";
import { type Profile, profileArguments } from "../tools/profiles.ts";
import { type Plugin, writePlugin } from "./hosts/plugins.ts";
import { chooseProfiles, profileOf, requireToolsToList, withDefaultProfile } from "./hosts/profiles.ts";
import type { SetupReceipt } from "./register.ts";
import { stableLaunch, switchTo } from "./switching.ts";
import type { Undo } from "./undo.ts";

export interface PluginOptions {
  /** The host that the person named. Plugins that were written earlier are written again regardless. */
  host?: string;
  /** For that host, or for all when none is named. Undefined leaves each plugin as it was. */
  enforce?: boolean;
  /** Chosen like `enforce`, but kept for a host that takes no plugin too. */
  profile?: Profile;
}

function choosePlugins(earlier: CurrentSetup["plugins"], { host, enforce }: PluginOptions): CurrentSetup["plugins"] {
  const plugins = { ...earlier };
  if (hasHooks(host)) plugins[host] ??= { enforce: false };
  if (enforce === undefined) return plugins;
  for (const name of Object.keys(plugins)) {
    if (host === undefined || host === name) plugins[name] = { enforce };
  }
  return plugins;
}

/** Writes an installation's plugins, and then makes this registered setup the one that they run. */
export async function activate(
  registrationPath: string,
  { program_path, registration_sha256 }: SetupReceipt,
  options: PluginOptions,
  undo: Undo,
): Promise<Plugin[]> {
  const setupFolder = dirname(registrationPath);
  const home = dirname(setupFolder);
  const earlier = hasCurrentSetup(home) ? readCurrentSetup(home) : undefined;
  const launch = stableLaunch(home, program_path, earlier?.launch);
  const chosen = choosePlugins(earlier?.plugins ?? {}, options);

  const setup = await loadSetup({ registration: registrationPath, digest: registration_sha256 });
  const { host: named } = options;
  const given = chooseProfiles(earlier?.profiles, named, options.profile);
  const profiles = hasHooks(named) && !earlier?.plugins[named] ? withDefaultProfile(given, named, setup) : given;
  for (const profile of Object.values(profiles ?? {})) requireToolsToList(setup, profile);
  const commandChanged = earlier !== undefined && earlier.launch.command !== launch.command;
  const plugins: Plugin[] = [];
  for (const host of HOOK_HOST_NAMES) {
    const choice = chosen[host];
    if (!choice) continue;
    const profile = profileOf(profiles, host);
    const server = withArguments(launch, ["serve", "--installation", home, ...profileArguments(profile)]);
    const launchChanged = commandChanged || profile !== profileOf(earlier?.profiles, host);
    const source = { home, setup, releasedProgram: program_path, server, launchChanged };
    plugins.push(writePlugin(host, source, choice.enforce, undo));
  }
  undo.beforeMakingFolder(join(home, PROGRAM_FOLDER));
  switchTo(
    home,
    { setup: basename(setupFolder), registration_sha256, launch, plugins: chosen, profiles },
    program_path,
  );
  return plugins;
}
