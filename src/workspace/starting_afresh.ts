import { join } from "node:path";
import { adoptStore, forgetMarkedKey, LostRecord, markedKeyOf } from "../config/record_marks.ts";
import { isInPostgres, type Setup } from "../config/setup.ts";
import { databasePathOf, stateDirectoryOf } from "../config/state_directory.ts";
import { statIfPresent } from "../platform/files.ts";
import { ensureDirectory } from "../platform/private_files.ts";
import { Refusal } from "../platform/refusal.ts";
import { wordKeys } from "../store/word_keys.ts";
import {
  forgetLatestOperation,
  latestOperation,
  OlderRecord,
  olderRecordCheck,
} from "../workflows/operations/latest_operation.ts";
import { openWorkspace, type Purpose } from "./workspace.ts";

async function openOnce(setup: Setup, purpose: Purpose): Promise<void> {
  const { store } = openWorkspace(setup, purpose);
  await store.read(() => Promise.resolve()).finally(() => store.close());
}

/** Whether the workspace has had a record that is no longer there. Any other failure to open it is thrown. */
async function isLost(setup: Setup): Promise<boolean> {
  try {
    await openOnce(setup, "look");
    return false;
  } catch (error) {
    if (error instanceof LostRecord) return true;
    throw error;
  }
}

/** Whether another record stands in its place: an older copy, or one that was begun after the state folder went. */
async function wasReplaced(setup: Setup): Promise<boolean> {
  const marked = markedKeyOf(setup.root);
  if (marked === undefined && latestOperation(setup) === undefined) return false;
  const { store } = openWorkspace(setup, "work");
  try {
    await store.read(olderRecordCheck(setup));
    return marked !== undefined && !(await store.read(wordKeys)).has(marked);
  } catch (error) {
    if (error instanceof OlderRecord) return true;
    if (error instanceof LostRecord) return false;
    throw error;
  } finally {
    await store.close();
  }
}

/** What is left of a store may still be worth reading. Returns the folder that it went to, if there was any. */
function setRemainsAside(root: string): string | undefined {
  const suffixes = ["-wal", "-shm", ""].filter((suffix) => statIfPresent(databasePathOf(root) + suffix));
  if (suffixes.length === 0) return undefined;
  const folder = join(stateDirectoryOf(root), `remains-${Date.now()}`);
  ensureDirectory(folder);
  for (const suffix of suffixes) Deno.renameSync(databasePathOf(root) + suffix, join(folder, `journal.db${suffix}`));
  return folder;
}

function forgetLostRecord(setup: Setup): void {
  forgetMarkedKey(setup.root);
  forgetLatestOperation(setup);
}

/** Gives a workspace that has lost its record an empty one, or keeps the one that has taken its place. */
export async function startAfresh(setup: Setup): Promise<{ kept: boolean; remains_path?: string }> {
  if (await wasReplaced(setup)) {
    forgetLostRecord(setup);
    return { kept: true };
  }
  if (!await isLost(setup)) {
    throw new Refusal("STORE_NOT_EMPTY", `The record of ${setup.root} is there`, {
      next_action: "Go on using it, or use another workspace. Nothing was changed.",
    });
  }
  const remains_path = isInPostgres(setup) ? undefined : setRemainsAside(setup.root);
  await openOnce(setup, "replace");
  adoptStore(setup);
  forgetLostRecord(setup);
  return { kept: false, remains_path };
}
