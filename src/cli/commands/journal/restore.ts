import { resolve } from "node:path";
import { loadSetup } from "../../../config/setup.ts";
import { type Restoration, restore } from "../../../workspace/restore.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson, warn } from "../../output.ts";

function quoted(refs: string[]): string {
  return refs.map((ref) => JSON.stringify(ref)).join(", ");
}

function warningsOf({ kept_path, all_listed, unreadable, conflicting, redactions_undone }: Restoration): string[] {
  const warnings: string[] = [];
  if (!all_listed) {
    const cause = kept_path ? "The replaced store could not be read whole" : "There was no earlier record to read";
    warnings.push(`${cause}. An operation made after the backup may be unknown now, and could run again.`);
  }
  if (unreadable.length > 0) {
    warnings.push(`These operations could not be read, and could run again: ${quoted(unreadable)}.`);
  }
  if (conflicting.length > 0) {
    warnings.push(
      `These operations have another history in the backup, which is the one kept: ${quoted(conflicting)}.`,
    );
  }
  if (redactions_undone > 0) {
    warnings.push(
      `The replaced store had redactions that the backup lacks (${redactions_undone}). ` +
        "The texts that they removed may be back: run journal redact again for each.",
    );
  }
  return warnings;
}

export const command = defineCommand({
  operands: ["FILE"],
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "Stop the workspace's servers first. The present store is kept aside, and its operations are carried over.",
  example: "/srv/backups/project.db --workspace /srv/project",
  async run(values, [file = ""]) {
    const restored = await restore(await loadSetup(findLocation(values)), resolve(file));
    if (values.json) printJson(restored);
    else {
      print(`Restored the backup's ${restored.events} events in ${restored.streams} streams.`);
      print(`Operations carried over from after the backup: ${restored.carried.length}.`);
      if (restored.kept_path) {
        print(`All else from after the backup is only in the replaced store: ${restored.kept_path}`);
      }
    }
    for (const warning of warningsOf(restored)) warn(warning);
  },
});
