import { ProjectFiles } from "../../../workflows/checks/project_files.ts";
import { scanned, statusesOf } from "../../../workflows/checks/statuses.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { PROJECT_OPTION, requireChecks } from "./project.ts";
import { checksTable } from "./table.ts";

export const command = defineCommand({
  options: { ...PROJECT_OPTION, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details:
    "It runs nothing. The exit code is 0 only if every check has passed on the present files, so it serves in a Git hook.",
  example: "--json",
  async run(values) {
    const { project, checks } = await withWorkspace(findLocation(values), async ({ store, setup }) => {
      const subject = scanned(new ProjectFiles(setup.root), await requireChecks(setup, values.project));
      return { project: subject.project.root, checks: await store.read((tx) => statusesOf(tx, subject)) };
    });
    if (values.json) printJson({ checks, project });
    else print(checksTable(checks));
    return checks.every(({ state }) => state === "passed") ? 0 : 1;
  },
});
