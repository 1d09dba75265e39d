import type { Setup } from "../setup/setup.ts";
import { databasePathOf, prepareState } from "../setup/state_directory.ts";
import { lazyStore } from "../store/lazy_store.ts";
import type { Store } from "../store/store.ts";

export interface Workspace {
  setup: Setup;
  store: Store;
}

export function openWorkspace(setup: Setup): Workspace {
  prepareState(setup.root, setup.registration?.workspace_id);
  const store = lazyStore(async () => (await import("../store/sqlite.ts")).openSqlite(databasePathOf(setup.root)));
  return { setup, store };
}
