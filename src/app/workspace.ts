import { statIfPresent } from "../platform/files.ts";
import { Refusal } from "../platform/refusal.ts";
import { loadSetup, type Location, type Setup } from "../setup/setup.ts";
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

/** For commands that look after an existing workspace, where a missing folder is a mistyped path. */
export async function withWorkspace<Result>(
  location: Location,
  use: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const setup = await loadSetup(location);
  if (!statIfPresent(setup.root)) throw new Refusal("WORKSPACE_NOT_FOUND", `${setup.root} does not exist`);
  const workspace = openWorkspace(setup);
  try {
    return await use(workspace);
  } finally {
    await workspace.store.close();
  }
}
