import type { Setup } from "../setup/setup.ts";
import type { Release } from "../setup/verification.ts";
import type { Store } from "../store/store.ts";
import type { Host } from "../tools/host.ts";
import type { FindUnfinished } from "./agents/unfinished.ts";
import type { Carried } from "./identity/resolution.ts";

export interface GovernanceContext {
  store: Store;
  setup: Setup;
  release: Release | undefined;
  host: Host;
  carried: Carried;
  findUnfinished: FindUnfinished;
}
