import { TRANSLATORS } from "../../hooks/hosts.ts";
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

export function hostConfiguration(host: HostName, setup: Setup, enforce: boolean): HostConfiguration {
  const { command, args } = serverOf(setup);
  const entry = entryOf(host);
  const server = { command, args: entry.rejectsDots ? [...args, "--tool-names", "underscore"] : args };
  const hookArgs = args.toSpliced(args.indexOf("serve"), 1, "hook", "--host", host, ...enforce ? ["--enforce"] : []);
  const hooked = host in TRANSLATORS && enabledGroups(setup).includes("governance");
  return {
    host,
    server,
    hooks: !hooked ? "none" : enforce ? "enforcing" : "advising",
    files: entry.files(server, hooked ? { command, args: hookArgs } : undefined),
  };
}
