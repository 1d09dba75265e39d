import { join } from "node:path";
import { statIfPresent } from "../platform/files.ts";
import {
  ensureDirectory,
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
