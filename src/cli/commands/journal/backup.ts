import { resolve } from "node:path";
import { backUp } from "../../../workspace/backup.ts";
import type { Verification } from "../../../workspace/verification.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, required } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { EMPTY_RECORD, JSON_OPTION, print, printJson, warn } from "../../output.ts";

export const command = defineCommand({
  options: {
    out: { value: "FILE", help: "The private backup to write; it must not exist" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "Servers may keep running. A copy that fails to verify is not kept. To go back to one, use journal restore.",
  example: "--out /srv/backups/project.db --workspace /srv/project",
  async run(values) {
    const path = resolve(required("--out", values.out));
    const showFaults = (found: Verification): void => {
      if (values.json && found.faults.length > 0) printJson(found);
    };
    const audit = await withWorkspace(findLocation(values), (workspace) => backUp(workspace, path, showFaults));
    if (values.json) printJson({ path, ...audit });
    else print(`Wrote ${path}: ${audit.events} events in ${audit.streams} streams.`);
    if (audit.events === 0) warn(EMPTY_RECORD);
  },
});
