import { randomUUID } from "node:crypto";
import { Refusal } from "../../../platform/refusal.ts";
import { recordSeenRun, rememberRun, seenRun } from "../../../workflows/checks/recording.ts";
import { scanned, standingsOf } from "../../../workflows/checks/standing.ts";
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
    const judgement = { result: Number(exitCode) === 0 ? "passed" as const : "failed" as const };
    const checks = await withWorkspace(findLocation(values), async ({ store, setup }) => {
      const project = await requireChecks(setup, values.project);
      const check = project.rules.checks.find((declared) => declared.name === name);
      const names = project.rules.checks.map((declared) => declared.name).join(", ");
      if (!check) throw new Refusal("INVALID_ARGUMENTS", `There is no check "${name}". The project has: ${names}`);
      const subject = scanned(setup.root, project);
      const { tree, cause } = subject.scan;
      if (!tree) throw new Refusal("SOURCE_UNAVAILABLE", `Nothing was recorded: ${cause}`);
      const run = seenRun(setup.root, { project, check, tree, judgement, outputs: [] }, randomUUID());
      await store.write((tx) => recordSeenRun(tx, run, "person"));
      rememberRun(setup.root, run);
      return await store.read((tx) => standingsOf(tx, subject, [check]));
    }, "work");
    if (values.json) printJson({ checks });
    else print(checksTable(checks));
  },
});
