import type { CurrentSetup } from "../../config/installation.ts";
import { enabledGroups, type Setup } from "../../config/setup.ts";
import { HOOK_HOSTS, type HookHost } from "../../hosts/hosts.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Profile } from "../../tools/profiles.ts";

type Profiles = CurrentSetup["profiles"];

/** What `init` was last told for this host, or for all. */
export function profileOf(profiles: Profiles, host: string): Profile {
  return profiles?.[host] ?? profiles?.all ?? "full";
}

/** Chooses for one host, or for all when none is named. No choice leaves each as it was. */
export function chooseProfiles(earlier: Profiles, host: string | undefined, profile: Profile | undefined): Profiles {
  if (profile === undefined) return earlier;
  return host === undefined ? { all: profile } : { ...earlier, [host]: profile };
}

function canBeCompact(setup: Setup): boolean {
  return enabledGroups(setup).some((group) => group !== "adapter");
}

/**
 * For a plugin that is written for the first time. The default is kept like a choice, so that no upgrade changes the
 * commands which a host has copied.
 */
export function withDefaultProfile(profiles: Profiles, host: HookHost, setup: Setup): Profiles {
  const isChosen = profiles?.[host] ?? profiles?.all;
  return !isChosen && HOOK_HOSTS[host].sendsAllTools && canBeCompact(setup)
    ? { ...profiles, [host]: "compact" }
    : profiles;
}

export function requireToolsToList(setup: Setup, profile: Profile | undefined): void {
  if (profile !== "compact" || canBeCompact(setup)) return;
  throw new Refusal("SETTINGS_INVALID", "The compact profile lists no adapter tool, and tool_groups has no other", {
    next_action: "Give --profile full, or add missions or governance to tool_groups.",
  });
}
