import { type Launch, launchOf, programPath } from "../../platform/program.ts";
import { readDescriptor } from "../../config/registration_file.ts";
import { enabledGroups, type Setup } from "../../config/setup.ts";
import { entryOf, type HostFile, type HostName } from "./entries.ts";

export interface HostConfiguration {
  host: HostName;
  server: Launch;
  hooks: "none" | "advising" | "enforcing";
  files: HostFile[];
}

/** A registration names its own program, which need not be the one that is running now. */
function serverOf({ registrationPath, locationArgs }: Setup): Launch {
  return registrationPath ? readDescriptor(registrationPath) : launchOf(programPath(), ["serve", ...locationArgs]);
}

export interface HookOptions {
  /** The events to subscribe to, by the host's names. Empty for a host that has no hooks. */
  events: string[];
  enforce: boolean;
}

/** The server's own command line, with `hook` in the place of `serve`. */
function hookLaunch({ command, args }: Launch, host: HostName, enforce: boolean): Launch {
  const hookArgs = ["hook", "--host", host];
  if (enforce) hookArgs.push("--enforce");
  return { command, args: args.toSpliced(args.indexOf("serve"), 1, ...hookArgs) };
}

export function hostConfiguration(host: HostName, setup: Setup, { events, enforce }: HookOptions): HostConfiguration {
  const entry = entryOf(host);
  const launch = serverOf(setup);
  const args = entry.rejectsDots ? [...launch.args, "--tool-names", "underscore"] : launch.args;
  const server = { command: launch.command, args };
  if (events.length === 0 || !enabledGroups(setup).includes("governance")) {
    return { host, server, hooks: "none", files: entry.files(server, undefined) };
  }
  const hook = { launch: hookLaunch(launch, host, enforce), events };
  return { host, server, hooks: enforce ? "enforcing" : "advising", files: entry.files(server, hook) };
}
