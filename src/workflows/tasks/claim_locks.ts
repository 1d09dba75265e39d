// A server keeps a lock on one file for each task that it has claimed. The system drops the lock however the process
// ends, so a task whose host was killed is known at once, on this machine, to be interrupted.
import { dirname, join } from "node:path";
import { stateDirectoryOf } from "../../config/state_directory.ts";
import { digestOfJson } from "../../platform/digest.ts";
import { removeIfPresent, unlessGone } from "../../platform/files.ts";
import { ensureDirectory, ensurePrivateFile } from "../../platform/private_files.ts";

export interface Claim {
  root: string;
  mission_id: string;
  begin_id: string;
}

const FILE_NAME_CHARS = 24;

const heldFiles = new Map<string, Deno.FsFile>();

function pathOf({ root, mission_id, begin_id }: Claim): string {
  return join(stateDirectoryOf(root), "claims", digestOfJson([mission_id, begin_id]).slice(0, FILE_NAME_CHARS));
}

/** The lock is shared, because a resumed session may have a second server before its first one has gone. */
export function holdClaim(claim: Claim): void {
  const path = pathOf(claim);
  if (heldFiles.has(path)) return;
  ensureDirectory(dirname(path), stateDirectoryOf(claim.root));
  ensurePrivateFile(path);
  const file = Deno.openSync(path, { read: true, write: true });
  file.lockSync(false);
  heldFiles.set(path, file);
}

export function dropClaim(claim: Claim): void {
  const path = pathOf(claim);
  heldFiles.get(path)?.close();
  heldFiles.delete(path);
  removeIfPresent(path);
}

/** Undefined when this machine cannot tell: the task was claimed on another, or from the command line. */
export function isClaimHeld(claim: Claim): boolean | undefined {
  return unlessGone(() => {
    using file = Deno.openSync(pathOf(claim), { read: true, write: true });
    const isFree = file.tryLockSync(true);
    if (isFree) file.unlockSync();
    return !isFree;
  });
}
