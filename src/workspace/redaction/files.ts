// The places beside the store where a leaked text can lie.
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { stateDirectoryOf } from "../../config/state_directory.ts";
import { filesBelow, statIfPresent } from "../../platform/files.ts";
import { parseJson } from "../../platform/json.ts";
import { replacePrivateFile } from "../../platform/private_files.ts";
import { prettyJson } from "../../platform/text.ts";
import type { Leak } from "./leak.ts";

/** Rewrites the whole results of operations that were too large for the store. Returns how many held the text. */
export function redactReports(root: string, leak: Leak, marker: string): number {
  const folder = join(stateDirectoryOf(root), "reports");
  let changed = 0;
  for (const name of statIfPresent(folder) ? filesBelow(folder) : []) {
    const text = Deno.readTextFileSync(join(folder, name));
    const report = parseJson(text) ?? text;
    if (!leak.isIn(report)) continue;
    replacePrivateFile(join(folder, name), prettyJson(leak.removedFrom(report, marker)));
    changed++;
  }
  return changed;
}

const HOLDS_TEXT = `select 1 from events where instr(body, :stored) or instr(stream_id, :text)
  union all select 1 from sessions where instr(:text, id) limit 1`;

/** A copy that cannot be read is taken to hold it. */
export function copyHolds(path: string, leak: Leak): boolean {
  // A store that was set aside may have come with its log, which opening it would merge into the file.
  if (statIfPresent(`${path}-wal`)?.size) return true;
  try {
    // Not read-only: such a connection would leave its -wal and -shm files beside the backup.
    using copy = new DatabaseSync(path);
    return leak.storedSpellings.some((stored) =>
      copy.prepare(HOLDS_TEXT).get({ stored, text: leak.text }) !== undefined
    );
  } catch {
    return true;
  }
}
