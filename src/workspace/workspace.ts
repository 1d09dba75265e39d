import { statIfPresent } from "../platform/files.ts";
import { asRefusal, Refusal } from "../platform/refusal.ts";
import { readSecret } from "../config/secrets.ts";
import { loadSetup, type Location, type Setup } from "../config/setup.ts";
import { backupDirectoryOf, claimDatabase, prepareState, storedIdOf } from "../config/state_directory.ts";
import { lazyStore } from "../store/lazy_store.ts";
import type { Store } from "../store/store.ts";

export interface Workspace {
  setup: Setup;
  store: Store;
}

/** Machines share a PostgreSQL record by its ID, because their folders may have any name. */
export function sharedIdOf(root: string, store: { workspace_id?: string }): string {
  return store.workspace_id ?? storedIdOf(root) ?? "default";
}

/** Each engine's code is loaded only when it is used. */
async function openEngine({ root, settings: { store } }: Setup): Promise<Store> {
  if (store?.kind !== "postgres") {
    const { openSqlite } = await import("../store/sqlite/store.ts");
    return await openSqlite(claimDatabase(root), backupDirectoryOf(root));
  }
  const { openPostgres } = await import("../store/postgres/store.ts");
  return await openPostgres(readSecret(store.url_file), sharedIdOf(root, store), backupDirectoryOf(root));
}

async function openStore(setup: Setup): Promise<Store> {
  // Loaded here, so that a start-up that never opens the store loads no fold.
  const { refreshStoredStates } = await import("./stream_kinds.ts");
  const store = await openEngine(setup);
  try {
    await refreshStoredStates(store);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** To a caller, a file of the store that cannot be used is the store being unavailable. */
function asStoreFailure(error: unknown): never {
  const { code, message } = asRefusal(error);
  throw code === "FILE_UNAVAILABLE" ? new Refusal("STORE_UNAVAILABLE", message) : error;
}

export function openWorkspace(setup: Setup): Workspace {
  prepareState(setup.root, setup.registration?.workspace_id);
  return { setup, store: lazyStore(() => openStore(setup).catch(asStoreFailure)) };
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
