import { operationDetails } from "../../../domain/operations/administration.ts";
import { loadOperation } from "../../../domain/operations/journal.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["REF"],
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  example: "sdk:analysis-001 --workspace /srv/packr/lab",
  async run(values, [ref]) {
    const operation = await withWorkspace(
      findLocation(values),
      ({ store }) => store.read((tx) => loadOperation(tx, ref as string)),
    );
    const details = operationDetails(operation);
    if (values.json) return printJson(details);
    const { product_result, ...fields } = details;
    const rows = Object.entries(fields).filter(([, value]) => value !== undefined);
    print(columns(rows.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)])));
    if (product_result) printJson(product_result.payload);
  },
});
