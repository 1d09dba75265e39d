import { statIfPresent } from "../platform/files.ts";
import { asRefusal, Refusal } from "../platform/refusal.ts";
import { printable } from "../platform/text.ts";
import {
  adoptStore,
  hasHadRecord,
  isAdopted,
  LostRecord,
  refuseIfElsewhere,
  refuseIfLocalStoreLost,
  sharedIdOf,
} from "../config/record_marks.ts";
import { readSecret } from "../config/secrets.ts";
import { loadSetup, type Location, type Setup } from "../config/setup.ts";
import {
  backupDirectoryOf,
  checkState,
  databasePathOf,
  prepareState,
  requireFolder,
} from "../config/state_directory.ts";
import { lazyStore, type Store } from "../store/store.ts";
import { adviceWhenBusy } from "../store/lock_holder.ts";

export interface Workspace {
  setup: Setup;
  store: Store;
}

/**
 * What to do where there is no record. `work` makes the first one. `look` makes none, unless a registration says that
 * the workspace is meant to be there. `replace` is for a person's commands that put a record where one was lost.
 */
export type Purpose = "work" | "look" | "replace";

function mayStartRecord({ registration }: Setup, purpose: Purpose): boolean {
  return purpose !== "look" || registration !== undefined;
}

class NoRecord extends Refusal {
  constructor(place: string) {
    super("WORKSPACE_NOT_FOUND", `There is no record in ${place}`, {
      next_action: "Check the path, and give the --settings or --registration that its servers use. " +
        "If the record was deleted, use journal restore. A new one begins with a server's first call.",
    });
  }
}

/** Refuses a local record that is elsewhere, lost, or not to be begun. It opens and writes nothing. */
export function checkLocalRecord(setup: Setup, purpose: Purpose): void {
  refuseIfElsewhere(setup);
  if (purpose === "replace") return;
  refuseIfLocalStoreLost(setup);
  if (!mayStartRecord(setup, purpose) && !statIfPresent(databasePathOf(setup.root))) throw new NoRecord(setup.root);
}

/** PostgreSQL's own errors do not say that the schema was dropped, which opening it again does, nor who holds a lock. */
function explainingFailures(store: Store, openAgain: () => Promise<Store>): Store {
  const explain = async (error: unknown): Promise<never> => {
    const { code, message } = asRefusal(error);
    if (code === "STORE_DAMAGED") await (await openAgain()).close();
    throw code === "STORE_BUSY" ? new Refusal(code, message, { next_action: adviceWhenBusy(undefined) }) : error;
  };
  return {
    ...store,
    read: (work, deadline) => store.read(work, deadline).catch(explain),
    write: (work, deadline) => store.write(work, deadline).catch(explain),
  };
}

/** Each engine's code is loaded only when it is used. */
async function openEngine(setup: Setup, purpose: Purpose): Promise<Store> {
  const { root, settings: { store } } = setup;
  // Asked before the store is, because another process may be making it, and marks it only afterwards.
  let isExpected = purpose !== "replace" && hasHadRecord(setup);
  if (store?.kind !== "postgres") {
    const { openSqlite } = await import("../store/sqlite/store.ts");
    checkLocalRecord(setup, purpose);
    return await openSqlite(databasePathOf(root), backupDirectoryOf(root), () => {
      if (isExpected) throw new LostRecord(setup, `${databasePathOf(root)} holds no tables`);
    });
  }
  const { openPostgres } = await import("../store/postgres/store.ts");
  const id = sharedIdOf(setup);
  const open = (): Promise<Store> =>
    openPostgres(readSecret(store.url_file), id, backupDirectoryOf(root), () => {
      if (isExpected) throw new LostRecord(setup, `PostgreSQL has no tables for "${id}"`);
      if (!mayStartRecord(setup, purpose)) throw new NoRecord(`PostgreSQL for "${id}"`);
    });
  const opened = await open();
  isExpected = true;
  return explainingFailures(opened, open);
}

async function openStore(setup: Setup, purpose: Purpose): Promise<Store> {
  // Loaded here, so that a start-up that never opens the store loads no fold.
  const { refreshStoredStates } = await import("./stream_kinds.ts");
  // Decided first, so that a state folder that is removed while the store opens is not made again.
  const adopts = purpose !== "replace" && mayStartRecord(setup, purpose) && !isAdopted(setup);
  const store = await openEngine(setup, purpose);
  try {
    if (adopts) adoptStore(setup);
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

export function openWorkspace(setup: Setup, purpose: Purpose = "work"): Workspace {
  // A registered workspace got its state folder when it was registered. Making it again would hide that it has gone.
  const makesFolder = purpose === "replace" || (purpose === "work" && !setup.registration);
  if (makesFolder) prepareState(setup.root, undefined);
  checkState(setup.root, setup.registration?.workspace_id);
  return { setup, store: lazyStore(() => openStore(setup, purpose).catch(asStoreFailure)) };
}

export interface ExistingWorkspace extends Workspace {
  /** False for a folder that has not been used yet. The store opens at its first use, so read this after that. */
  readonly hasRecord: boolean;
}

/** A folder that has not been used yet reads as an empty record. */
function orEmpty(store: Store, onMissing: (missing: NoRecord) => void): Store {
  return lazyStore(async () => {
    try {
      await store.read(() => Promise.resolve());
      return store;
    } catch (error) {
      if (!(error instanceof NoRecord)) throw error;
      onMissing(error);
      return await (await import("../store/sqlite/empty_store.ts")).emptyStore(error);
    }
  });
}

/** For commands that look after an existing workspace. */
export async function withWorkspace<Result>(
  location: Location,
  use: (workspace: ExistingWorkspace) => Promise<Result>,
  purpose: Purpose = "look",
): Promise<Result> {
  const setup = await loadSetup(location);
  requireFolder(setup.root);
  let missing: NoRecord | undefined;
  const store = orEmpty(openWorkspace(setup, purpose).store, (error) => missing = error);
  try {
    const result = await use({
      setup,
      store,
      get hasRecord() {
        return missing === undefined;
      },
    });
    // An unused folder may be a mistake, so the person is told. It waits until now, so that a refusal stands alone.
    if (missing) {
      console.error("%s", printable(`${missing.code}: ${missing.message}\nNext: ${missing.details.next_action}`));
    }
    return result;
  } finally {
    await store.close();
  }
}
