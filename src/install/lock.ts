import { join } from "node:path";
import { ensurePrivateFile } from "../platform/private_files.ts";

export function lockPathOf(home: string): string {
  return join(home, ".lock");
}

/** Waits until no other `init` or `uninstall` is at work in the folder. Closing the file lets the next one in. */
export function lockInstallation(home: string): Deno.FsFile {
  ensurePrivateFile(lockPathOf(home));
  const file = Deno.openSync(lockPathOf(home), { write: true });
  file.lockSync(true);
  return file;
}
