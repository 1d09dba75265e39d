// A workspace's `.packr` folder: what lies where in it, and the small marks that it holds beside the store.
import { dirname, join } from "node:path";
import { statIfPresent } from "../platform/files.ts";
import {
  ensureDirectory,
  ensurePrivateFile,
  requirePrivateDirectory,
  requirePrivateFile,
  writePrivateFileOnce,
} from "../platform/private_files.ts";
import { Refusal } from "../platform/refusal.ts";

export function stateDirectoryOf(root: string): string {
  return join(root, ".packr");
}

export function databasePathOf(root: string): string {
  return join(stateDirectoryOf(root), "journal.db");
}

/** Where a store is copied before its format changes. */
export function backupDirectoryOf(root: string): string {
  return join(stateDirectoryOf(root), "backups");
}

function idPathOf(root: string): string {
  return join(stateDirectoryOf(root), "workspace_id");
}

function ignoreFileOf(root: string): string {
  return join(stateDirectoryOf(root), ".gitignore");
}

/** The files that `prepareState` writes, if they are missing. */
export function preparedFilesOf(root: string): string[] {
  return [ignoreFileOf(root), idPathOf(root)];
}

/** The ID that the folder was first registered with. */
export function storedIdOf(root: string): string | undefined {
  const path = idPathOf(root);
  return statIfPresent(path) ? Deno.readTextFileSync(path) : undefined;
}

/** Checks whatever state there is, and writes nothing. */
export function checkState(root: string, workspaceId: string | undefined): void {
  if (!statIfPresent(stateDirectoryOf(root))) return;
  requirePrivateDirectory(stateDirectoryOf(root));
  if (statIfPresent(databasePathOf(root))) requirePrivateFile(databasePathOf(root));
  const expected = storedIdOf(root);
  if (workspaceId === undefined || expected === undefined || expected === workspaceId) return;
  const message = `${root} is registered as "${expected}", not as "${workspaceId}"`;
  throw new Refusal("WORKSPACE_ID_MISMATCH", message, { expected, actual: workspaceId });
}

/** Creates what is missing. The first ID that a workspace is given stays its ID. */
export function prepareState(root: string, workspaceId: string | undefined): void {
  ensureDirectory(stateDirectoryOf(root));
  requirePrivateDirectory(stateDirectoryOf(root));
  writePrivateFileOnce(ignoreFileOf(root), "*\n");
  if (workspaceId !== undefined) writePrivateFileOnce(idPathOf(root), workspaceId);
  checkState(root, workspaceId);
}

export type HostActivity = "hook" | "tool-call";

/** The time of this empty file is when the host last did that. It costs a hook two system calls, and needs no store. */
function markerOf(root: string, host: string, activity: HostActivity): string {
  return join(stateDirectoryOf(root), "hosts", `${host}.${activity}`);
}

export function noteHostActivity(root: string, host: string, activity: HostActivity): void {
  const marker = markerOf(root, host, activity);
  const now = new Date();
  try {
    if (!statIfPresent(marker)) {
      // A state folder that was removed stays removed.
      if (!statIfPresent(stateDirectoryOf(root))) return;
      ensureDirectory(dirname(marker));
      ensurePrivateFile(marker);
    }
    Deno.utimeSync(marker, now, now);
  } catch {
    // Only `doctor` reads the marker, so a full disk here must not stop the hook or the call.
  }
}

export function lastHostActivity(root: string, host: string, activity: HostActivity): Date | undefined {
  return statIfPresent(markerOf(root, host, activity))?.mtime ?? undefined;
}
