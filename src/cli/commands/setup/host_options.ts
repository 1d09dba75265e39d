import type { Setup } from "../../../config/setup.ts";
import { type HookHost, TRANSLATORS } from "../../../hooks/hosts.ts";
import { type HostConfiguration, hostConfiguration } from "../../../install/hosts/configuration.ts";
import { type HostName, HOSTS } from "../../../install/hosts/entries.ts";
import { print } from "../../output.ts";

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export const ENFORCE_OPTION = { enforce: { help: "Hooks deny a paused agent's file edits and commands" } } as const;

/** Subscribes the host to the events that its translator reads, if it has a translator. */
export function configurationFor(host: HostName, setup: Setup, enforce = false): HostConfiguration {
  const events = host in TRANSLATORS ? Object.keys(TRANSLATORS[host as HookHost].moments) : [];
  return hostConfiguration(host, setup, { events, enforce });
}

export function printConfiguration({ files, hooks }: HostConfiguration): void {
  for (const [index, { path, content }] of files.entries()) {
    // The first file names the server, and any other holds the hooks.
    const preface = index > 0 ? "Optional hooks, so that governance sees every tool call. " : "";
    print(`\n${preface}Merge this into ${path}:\n`);
    print(content.trimEnd());
  }
  if (hooks === "advising") {
    print("\nThese hooks only advise. With --enforce they deny a paused agent's edits and commands.");
  }
}
