import type { Setup } from "../config/setup.ts";
import type { Release } from "../install/verification.ts";
import type { Store } from "../store/store.ts";
import type { Host } from "../tools/host.ts";
import type { FindUnfinished } from "../workflows/attention/unfinished_types.ts";
import type { Carried } from "../domain/agents/callers.ts";

export interface GovernanceContext {
  store: Store;
  setup: Setup;
  release: Release | undefined;
  host: Host;
  carried: Carried;
  findUnfinished: FindUnfinished;
}
