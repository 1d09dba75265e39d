import { type Launch, launchOf, programPath, withArguments } from "../../platform/program.ts";
import { readDescriptor } from "../../config/registration_file.ts";
import { enabledGroups, type Setup } from "../../config/setup.ts";
import { type Profile, profileArguments } from "../../tools/profiles.ts";
import { entryOf, type HostFile, type HostName, type Subscription } from "./entries.ts";
import { requireToolsToList } from "./profiles.ts";

export type HooksMode = "none" | "advising" | "enforcing";

export interface HostConfiguration {
  host: HostName;
  server: Launch;
  hooks: HooksMode;
  files: HostFile[];
}

/** A registration names its own program, which need not be the one that is running now. */
function serverOf({ installation, registrationPath, locationArgs }: Setup): Launch {
  if (installation) return withArguments(installation.launch, ["serve", ...locationArgs]);
  return registrationPath ? readDescriptor(registrationPath) : launchOf(programPath(), ["serve", ...locationArgs]);
}

export interface HookOptions {
  /** Empty for a host that has no hooks. */
  events: Subscription[];
  enforce: boolean;
}

/** The server's own command line, with `hook` in the place of `serve`. */
export function hookLaunch({ command, args }: Launch, host: HostName, enforce: boolean): Launch {
  const hookArgs = ["hook", "--host", host];
  if (enforce) hookArgs.push("--enforce");
  return { command, args: args.toSpliced(args.indexOf("serve"), 1, ...hookArgs) };
}

export function hooksMode(setup: Setup, { events, enforce }: HookOptions): HooksMode {
  if (events.length === 0 || !enabledGroups(setup).includes("governance")) return "none";
  return enforce ? "enforcing" : "advising";
}

export function hostConfiguration(
  host: HostName,
  setup: Setup,
  options: HookOptions,
  profile: Profile,
): HostConfiguration {
  requireToolsToList(setup, profile);
  const entry = entryOf(host);
  const launch = withArguments(serverOf(setup), profileArguments(profile));
  const args = entry.rejectsDots ? [...launch.args, "--tool-names", "underscore"] : launch.args;
  const server = { command: launch.command, args };
  const hooks = hooksMode(setup, options);
  if (hooks === "none") return { host, server, hooks, files: entry.files(server, undefined) };
  const hook = { launch: hookLaunch(launch, host, options.enforce), events: options.events };
  return { host, server, hooks, files: entry.files(server, hook) };
}
