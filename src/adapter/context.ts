import type { Setup } from "../setup/setup.ts";
import type { Release } from "../setup/verification.ts";
import type { Store } from "../store/store.ts";
import type { ListedTool } from "../tools/listing.ts";

export interface AdapterContext {
  store: Store;
  setup: Setup;
  release: Release | undefined;
  offered: readonly ListedTool[];
}
