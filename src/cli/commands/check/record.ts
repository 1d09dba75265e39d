import { Refusal } from "../../../platform/refusal.ts";
import { recordPersonsRun } from "../../../workflows/checks/persons_run.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, required, UsageError } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { PROJECT_OPTION, requireChecks } from "./project.ts";
import { checksTable } from "./table.ts";

export const command = defineCommand({
  operands: ["NAME"],
  options: {
    "exit-code": { value: "N", help: "What the check's command exited with" },
    ...PROJECT_OPTION,
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "For a person or CI that ran the check outside a host. The result is tied to the files as they are now.",
  example: "test --exit-code 0",
  async run(values, [name]) {
    const exitCode = required("--exit-code", values["exit-code"]);
    if (!/^-?\d{1,10}$/.test(exitCode)) throw new UsageError("--exit-code must be a whole number");
    const checks = await withWorkspace(findLocation(values), async (workspace) => {
      const project = await requireChecks(workspace.setup.root, values.project);
      const check = project.rules.checks.find((declared) => declared.name === name);
      const names = project.rules.checks.map((declared) => declared.name).join(", ");
      if (!check) throw new Refusal("INVALID_ARGUMENTS", `There is no check "${name}". The project has: ${names}`);
      return await recordPersonsRun(workspace, project, check, Number(exitCode) === 0 ? "passed" : "failed");
    }, "work");
    if (values.json) printJson({ checks });
    else print(checksTable(checks));
  },
});
