/** Only an active agent can be stuck. Presence has no bearing on a pause. */
export type Presence = "active" | "idle" | "archived";

/** What is fixed when an agent is created. */
export interface Identity {
  name: string;
  model_type: string;
  /** UUIDs, nearest first. */
  ancestors: string[];
}

/** Who an agent is, and whether it is at work. */
export interface Profile extends Identity {
  created_at: number;
  last_seen_at: number;
  presence: Presence;
}

export interface PresenceChanged {
  kind: "presence";
  presence: Presence;
  /** The agent that archived it. */
  by?: string;
  /** Set when a host's hook announced the agent. */
  hooked?: true;
}

export function newProfile({ name, model_type, ancestors }: Identity, at: number): Profile {
  return { name, model_type, ancestors, created_at: at, last_seen_at: at, presence: "active" };
}

export function withPresence(profile: Profile, presence: Presence, at: number): Profile {
  return { ...profile, presence, last_seen_at: presence === "active" ? at : profile.last_seen_at };
}
