import type { Setup } from "../config/setup.ts";
import type { Store } from "../store/store.ts";
import type { Profile } from "../tools/profiles.ts";
import type { HostSession } from "../workflows/agents/host_sessions.ts";
import type { HookEvent } from "../hosts/event.ts";

/** What every moment's handler is given. */
export interface HookContext {
  store: Store;
  setup: Setup;
  host: string;
  enforce: boolean;
  profile: Profile;
}

export function sessionOf({ session, subagent, subagentType, model }: HookEvent, { host }: HookContext): HostSession {
  return { host, session, subagent, subagentType, model };
}
