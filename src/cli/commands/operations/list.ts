import { listOperations } from "../../../workflows/operations/list_operations.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, uncertain: { help: "Only those with no result and no finding" }, ...JSON_OPTION },
  example: "--uncertain --workspace /srv/packr/lab",
  async run(values) {
    const operations = await withWorkspace(
      findLocation(values),
      ({ store }) => store.read((tx) => listOperations(tx, values.uncertain ?? false)),
    );
    if (values.json) return printJson({ operations });
    if (operations.length === 0) return print(`No ${values.uncertain ? "uncertain " : ""}operations.`);
    const rows = operations.map((row) => [
      row.operation_ref,
      row.tool,
      row.reserved_at ?? "",
      row.outcome ? `${row.state} (${row.outcome})` : row.state,
    ]);
    print(columns([["REFERENCE", "TOOL", "RESERVED", "STATE"], ...rows]));
  },
});
