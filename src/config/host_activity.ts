// When a host last ran a hook or called a tool is kept as the time of an empty file. That costs a hook two system
// calls, and needs no store.
import { dirname, join } from "node:path";
import { statIfPresent } from "../platform/files.ts";
import { ensureDirectory, ensurePrivateFile } from "../platform/private_files.ts";
import { stateDirectoryOf } from "./state_directory.ts";

export type HostActivity = "hook" | "tool-call";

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
