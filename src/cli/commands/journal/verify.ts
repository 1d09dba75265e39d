import { auditOf, requireIntact } from "../../../workspace/verification.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../../location.ts";
import { EMPTY_RECORD, JSON_OPTION, print, printJson, warn } from "../../output.ts";

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "Names the stream and position of an edited, removed or reordered event, and of a wrong stored state.",
  example: "--workspace /srv/project",
  async run(values) {
    const audit = await withWorkspace(locationOf(values), ({ store }) => store.read(auditOf));
    if (values.json) printJson({ ok: audit.faults.length === 0, ...audit });
    requireIntact(audit);
    if (audit.events === 0) warn(EMPTY_RECORD);
    if (!values.json) print(`Intact: ${audit.events} events in ${audit.streams} streams.`);
  },
});
