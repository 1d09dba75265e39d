import { operationSummary, resolveOperation } from "../../../domain/operations/administration.ts";
import { FINDINGS } from "../../../domain/operations/events.ts";
import { ProjectFiles } from "../../../workflows/checks/project_files.ts";
import { noteFilesOfProjects } from "../../../workflows/once/files_seen.ts";
import { rulesInForce } from "../../../workflows/once/rules_in_force.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, oneOf } from "../../command.ts";
import { statement } from "../../statement.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["REF"],
  options: {
    outcome: { value: "FINDING", choices: FINDINGS, help: FINDINGS.join(" or ") },
    note: { value: "TEXT", help: "How you know; the agent will see it" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "An adapter's reference never runs again. A call under a once rule may run once more if it did not happen.",
  example: `health-7 --outcome did-not-happen --note "Not in the appliance's log" --workspace /srv/packr/lab`,
  async run(values, [ref]) {
    const finding = { outcome: oneOf("--outcome", values.outcome, FINDINGS), note: statement("--note", values.note) };
    const operation = await withWorkspace(findLocation(values), async ({ setup, store }) => {
      const resolved = await store.write((tx) => resolveOperation(tx, ref as string, finding));
      const { guard, request } = resolved.state.reserved;
      if (!guard) return resolved;
      const reader = { workspace: setup.root, pinned: {}, startedAt: 0 };
      const { projects } = await rulesInForce(reader, [guard.root ?? String(request.project)]);
      await noteFilesOfProjects(projects, new ProjectFiles(setup.root), (mode, work) => store[mode](work));
      return resolved;
    });
    if (values.json) return printJson(operationSummary(operation));
    const ofGuarded = finding.outcome === "happened" ? "The same call stays denied." : "The call may run once more.";
    const consequence = operation.state.reserved.guard ? ofGuarded : "Any new attempt needs a new reference.";
    print(`Resolved "${ref}" as ${finding.outcome}. ${consequence}`);
  },
});
