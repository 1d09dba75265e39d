import { type Launch, launchOf, programPath, withArguments } from "../../platform/program.ts";
import { readDescriptor } from "../../config/installation.ts";
import type { Setup } from "../../config/setup.ts";
import type { HostFile } from "../../hosts/host.ts";
import { hasHooks, HOOK_HOSTS, type HookHost, type HostName, HOSTS } from "../../hosts/hosts.ts";
import type { JsonObject } from "../../platform/json.ts";
import { type Profile, profileArguments } from "../../tools/profiles.ts";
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

/** The server, with names for its tools that this host takes. */
export function serverFor(host: HostName, { command, args }: Launch): Launch {
  return { command, args: HOSTS[host].rejectsDots ? [...args, "--tool-names", "underscore"] : args };
}

/** The hook runs the server's own command line, with `hook` in the place of `serve`. */
export function hookSetting(
  host: HookHost,
  { command, args }: Launch,
  enforce: boolean,
  isPlugin: boolean,
): JsonObject {
  const hookArgs = ["hook", "--host", host];
  if (enforce) hookArgs.push("--enforce");
  const launch = { command, args: args.toSpliced(args.indexOf("serve"), 1, ...hookArgs) };
  return HOOK_HOSTS[host].hookSetting(launch, HOOK_HOSTS[host].subscriptions(enforce), isPlugin);
}

export function hooksMode(enforce: boolean): HooksMode {
  return enforce ? "enforcing" : "advising";
}

export function hostConfiguration(host: HostName, setup: Setup, profile: Profile, enforce = false): HostConfiguration {
  requireToolsToList(setup, profile);
  const launch = withArguments(serverOf(setup), profileArguments(profile));
  const server = serverFor(host, launch);
  if (!hasHooks(host)) return { host, server, hooks: "none", files: HOSTS[host].files(server) };
  const files = HOSTS[host].files(server, hookSetting(host, launch, enforce, false));
  return { host, server, hooks: hooksMode(enforce), files };
}
