import { operationSummary, resolveOperation } from "../../../domain/operations/administration.ts";
import { FINDINGS } from "../../../domain/operations/events.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, oneOf, statement } from "../../command.ts";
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
  details: "The reference stays reserved, so it never runs again.",
  example: `health-7 --outcome did-not-happen --note "Not in the appliance's log" --workspace /srv/packr/lab`,
  async run(values, [ref]) {
    const finding = { outcome: oneOf("--outcome", values.outcome, FINDINGS), note: statement("--note", values.note) };
    const operation = await withWorkspace(
      findLocation(values),
      ({ store }) => store.write((tx) => resolveOperation(tx, ref as string, finding)),
    );
    if (values.json) printJson(operationSummary(operation));
    else print(`Resolved "${ref}" as ${finding.outcome}. Any new attempt needs a new reference.`);
  },
});
