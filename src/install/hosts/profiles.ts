import type { CurrentSetup } from "../../config/installation.ts";
import { enabledGroups, type Setup } from "../../config/setup.ts";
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

export function requireToolsToList(setup: Setup, profile: Profile | undefined): void {
  if (profile !== "compact" || enabledGroups(setup).some((group) => group !== "adapter")) return;
  throw new Refusal("SETTINGS_INVALID", "The compact profile lists no adapter tool, and tool_groups has no other", {
    next_action: "Give --profile full, or add missions or governance to tool_groups.",
  });
}
