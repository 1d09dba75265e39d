import { PROFILES } from "../tools/profiles.ts";

export const PROFILE_OPTION = {
  profile: { value: "PROFILE", choices: PROFILES, help: "full (default), or compact to list only the everyday tools" },
} as const;
