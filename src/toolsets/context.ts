import type { Release } from "../install/verification.ts";
import type { Store } from "../store/store.ts";
import type { HostAbilities } from "../tools/host_abilities.ts";
import type { ListedTool } from "../tools/listing.ts";
import type { Connection } from "../workflows/agents/connection.ts";

/** What every tool's handler is given. */
export interface ToolContext extends Connection {
  store: Store;
  /** Undefined when the program's bytes were not verified. */
  release: Release | undefined;
  offered: readonly ListedTool[];
  host: HostAbilities;
}
