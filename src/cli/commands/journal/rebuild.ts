import { rebuildRecord } from "../../../workspace/rebuild_record.ts";
import { requireIntact } from "../../../workspace/verification.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "Changes no event, and nothing at all if an event is damaged. Other writers wait while it works.",
  example: "--workspace /srv/project",
  async run(values) {
    const verification = await withWorkspace(findLocation(values), rebuildRecord);
    if (values.json) printJson({ ok: verification.faults.length === 0, ...verification });
    requireIntact(verification);
    if (!values.json) print(`Rebuilt and verified: ${verification.events} events in ${verification.streams} streams.`);
  },
});
