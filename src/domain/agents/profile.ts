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
  /** The root agents of those that it shared a connection with when it was created. It is not independent of them. */
  ties?: string[];
  /** Created for a caller that had not onboarded. It takes the name that the caller gives later. */
  unnamed?: true;
}

/** Where a host session works. */
export interface Place {
  /** The root of its repository. Worktrees of one repository have the same. */
  project: string;
  folder: string;
  /** Names what the hooks remember of its session on this machine, such as the rules that it first saw. */
  session?: string;
}

/** Who an agent is, and whether it is at work. */
export interface Profile extends Identity {
  created_at: number;
  last_seen_at: number;
  presence: Presence;
  place?: Place;
}

export interface Moved extends Place {
  kind: "moved";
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

export function newProfile({ name, model_type, ancestors, host, ties, unnamed }: Identity, at: number): Profile {
  return { name, model_type, ancestors, host, ties, unnamed, created_at: at, last_seen_at: at, presence: "active" };
}

const MAX_TIES = 64;

/** The root ancestors of these agents, and of all that they are tied to. The first agents' are kept if there are many. */
export function tiesAmong(agents: { id: string; state: Profile }[]): string[] {
  const ties = agents.flatMap(({ id, state }) => [state.ancestors.at(-1) ?? id, ...state.ties ?? []]);
  return [...new Set(ties)].slice(0, MAX_TIES);
}

export function withPresence(profile: Profile, presence: Presence, at: number): Profile {
  return { ...profile, presence, last_seen_at: presence === "active" ? at : profile.last_seen_at };
}
