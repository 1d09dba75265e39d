// A workspace keeps small files beside its store that say where its record is, and that it has had one. They are how a
// record that has gone is told from a first use: starting again in silence would let its operations run twice.
import { join, relative } from "node:path";
import { sha256 } from "../platform/digest.ts";
import { removeIfPresent, statIfPresent, textIfPresent } from "../platform/files.ts";
import { writePrivateFileOnce } from "../platform/private_files.ts";
import { Refusal } from "../platform/refusal.ts";
import { checkoutOf } from "../platform/repository.ts";
import { commandLine } from "../platform/shell.ts";
import { commandFor, isInPostgres, type Setup } from "./setup.ts";
import { databasePathOf, nameFor, prepareState, stateDirectoryOf, storedIdOf } from "./state_directory.ts";

/** The workspace has had a record, and it is no longer there. */
export class LostRecord extends Refusal {
  constructor(setup: Setup, what: string) {
    const restore = `restore a backup with: ${commandFor(setup, "journal", "restore", "FILE")}`;
    const afresh = commandFor(setup, "journal", "start-afresh");
    super("STORE_DAMAGED", `${what}, and this workspace has had a record`, {
      next_action: `Tell the administrator, who can put it back, or ${restore} . ` +
        `To start an empty record on purpose, in which earlier operations could run again: ${afresh}`,
    });
  }
}

/** Machines share a record in PostgreSQL by this ID, because their folders may have any name. */
export function sharedIdOf({ root, registration, settings: { store } }: Setup): string {
  const chosen = store?.kind === "postgres" ? store.workspace_id : undefined;
  return chosen ?? registration?.workspace_id ?? storedIdOf(root) ?? "default";
}

/** One folder may have used several records, and each has a marker of its own. */
export function markerNameOf(setup: Setup): string {
  return isInPostgres(setup) ? `has_schema.${sha256(sharedIdOf(setup)).slice(0, 16)}` : "has_journal";
}

function markerOf(setup: Setup): string {
  return join(stateDirectoryOf(setup.root), markerNameOf(setup));
}

export function pointerOf(root: string): string {
  return join(stateDirectoryOf(root), "in_postgres");
}

/** A command that reads the record, to show how it is named. */
function exampleFor({ locationArgs }: Pick<Setup, "locationArgs">): string {
  return commandLine({ command: "packr-agent-mcp", args: ["status", ...locationArgs] });
}

/** Registering writes the workspace's ID, so a registered workspace without one has lost its state folder. */
function hasLostStateFolder({ root, registration }: Setup): boolean {
  return registration !== undefined && storedIdOf(root) === undefined;
}

export function hasHadRecord(setup: Setup): boolean {
  // In this order, a state folder that goes between the two looks is still noticed.
  return statIfPresent(markerOf(setup)) !== undefined || hasLostStateFolder(setup);
}

/** Whether `adoptStore` has nothing left to write. */
export function isAdopted(setup: Setup): boolean {
  const marks = isInPostgres(setup) ? [markerOf(setup), pointerOf(setup.root)] : [markerOf(setup)];
  return !hasLostStateFolder(setup) && marks.every(statIfPresent);
}

/** Notes which options lead to the record, for someone who later names only the folder. */
export function pointToRecord(setup: Pick<Setup, "root" | "settings" | "locationArgs">): void {
  const path = pointerOf(setup.root);
  removeIfPresent(path);
  if (isInPostgres(setup)) writePrivateFileOnce(path, exampleFor(setup));
}

/**
 * Marks the store that is there now as the workspace's own. Call it once the store is whole, and before anything is
 * acknowledged. It also makes a state folder that has gone.
 */
export function adoptStore(setup: Setup): void {
  prepareState(setup.root, setup.registration?.workspace_id);
  writePrivateFileOnce(markerOf(setup), "");
  if (isInPostgres(setup)) writePrivateFileOnce(pointerOf(setup.root), exampleFor(setup));
}

/** Whether only the folder was named, and its record is in PostgreSQL. */
export function isElsewhere({ root, registration, settings }: Setup): boolean {
  return !registration && !settings.store && statIfPresent(pointerOf(root)) !== undefined;
}

/** A folder's own store, if it has one, is out of date once its record is in PostgreSQL. */
export function refuseIfElsewhere(setup: Setup): void {
  if (!isElsewhere(setup)) return;
  const pointer = pointerOf(setup.root);
  throw new Refusal("WORKSPACE_NOT_FOUND", `The record of ${setup.root} is in PostgreSQL, not in that folder`, {
    next_action: `Name it as in: ${Deno.readTextFileSync(pointer)} . If it is there no longer, remove ${pointer}.`,
  });
}

/** Looks before SQLite does, which would take an empty file for a new store, and delete the log beside it. */
export function refuseIfLocalStoreLost(setup: Setup): void {
  // The marks are read first: another process may be making the store, and marks it only afterwards.
  if (!hasHadRecord(setup)) return;
  const path = databasePathOf(setup.root);
  const size = statIfPresent(path)?.size;
  if (!size) throw new LostRecord(setup, `${path} is ${size === 0 ? "empty" : "missing"}`);
  // A backup that a person copied in has no marker. A store that `serve --workspace` has made since then does.
  if (statIfPresent(markerOf(setup)) && hasLostStateFolder(setup)) {
    throw new LostRecord(setup, `${path} was made after the registered ${stateDirectoryOf(setup.root)} was removed`);
  }
}

/** A workspace in a checkout is ignored there, so `git clean` removes it with all its marks. Git's own folder stays. */
function keyMarkOf(root: string): string | undefined {
  const checkout = checkoutOf(root);
  return checkout && join(checkout.gitDirectory, `packr-record-${nameFor(relative(checkout.root, root))}`);
}

/** The ID of a key that the record has held since its first guarded call. */
export function markedKeyOf(root: string): string | undefined {
  const path = keyMarkOf(root);
  return path && textIfPresent(path);
}

export function markKey(root: string, id: string): void {
  try {
    const path = keyMarkOf(root);
    if (path) writePrivateFileOnce(path, id);
  } catch {
    // The call is reserved by now, and a Git folder that is another user's must not leave it so with no answer.
  }
}

/** For when a person has put another record in the place of the one that was lost. */
export function forgetMarkedKey(root: string): void {
  const path = keyMarkOf(root);
  if (path) removeIfPresent(path);
}

export function deletedRecord(setup: Setup): LostRecord {
  return new LostRecord(setup, `${stateDirectoryOf(setup.root)} was deleted and begun again, as after a git clean`);
}
