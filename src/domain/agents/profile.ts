/** Only an active agent can be stuck. Presence has no bearing on a pause. */
export type Presence = "active" | "idle" | "archived";

/** What an agent is created with. */
export interface Identity {
  name: string;
  model_type: string;
  /** UUIDs, nearest first. */
  ancestors: string[];
  /** The host whose session this agent is, if a hook created it. */
  host?: string;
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

/** A host session's agent is created by a hook, and says what it is called only later. */
export interface Named {
  kind: "named";
  name: string;
  model_type: string;
}

export function newProfile({ name, model_type, ancestors, host }: Identity, at: number): Profile {
  return { name, model_type, ancestors, host, created_at: at, last_seen_at: at, presence: "active" };
}

export function withPresence(profile: Profile, presence: Presence, at: number): Profile {
  return { ...profile, presence, last_seen_at: presence === "active" ? at : profile.last_seen_at };
}
