import { allowOperation, operationSummary } from "../../../domain/operations/administration.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { statement } from "../../statement.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["REF"],
  options: { note: { value: "TEXT", help: "Why, for the record" }, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "For a call that a once rule in packr.jsonc denied. Its denial gives the reference.",
  example: "once:deploy:3f2a9c1b7d4e:1 --workspace /srv/project",
  async run(values, [ref]) {
    const note = values.note === undefined ? undefined : statement("--note", values.note);
    const operation = await withWorkspace(
      findLocation(values),
      ({ store }) => store.write((tx) => allowOperation(tx, ref as string, note)),
    );
    if (values.json) printJson(operationSummary(operation));
    else print(`The call of "${ref}" may run once more.`);
  },
});
