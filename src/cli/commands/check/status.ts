import { scanned, statusesOf } from "../../../workflows/checks/statuses.ts";
import { filesToJudge, StagedFiles } from "../../../workflows/receipts/staged_files.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson, warn } from "../../output.ts";
import { PROJECT_OPTION, requireChecks } from "./project.ts";
import { checksTable } from "./table.ts";

const STAGED_OTHERWISE = "This judges the commit, whose files are not the working ones. " +
  "Stage all that was tested, or put the rest aside with git stash --keep-index --include-untracked and test again.";

const RUN_AGAIN = "Next: have the agent run each check that has not passed. A run in your own terminal is not seen: " +
  "record it with check record NAME --exit-code N.";

export const command = defineCommand({
  options: { ...PROJECT_OPTION, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "It runs nothing. The exit code is 0 only if every check has passed on the present files. " +
    "In a Git hook of a commit, those are the files that are being committed.",
  example: "--json",
  async run(values) {
    const { subject, checks } = await withWorkspace(findLocation(values), async ({ store, setup }) => {
      const project = await requireChecks(setup.root, values.project);
      const subject = scanned(filesToJudge(setup.root, project), project);
      return { subject, checks: await store.read((tx) => statusesOf(tx, subject)) };
    });
    if (values.json) printJson({ checks, project: subject.project.root });
    else print(checksTable(checks));
    const havePassed = checks.every(({ state }) => state === "passed");
    if (!havePassed && subject.files instanceof StagedFiles) warn(subject.files.differs ? STAGED_OTHERWISE : RUN_AGAIN);
    return havePassed ? 0 : 1;
  },
});
