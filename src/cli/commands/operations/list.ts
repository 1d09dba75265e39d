import { type OperationSummary, operationSummary } from "../../../domain/operations/administration.ts";
import { operationStreams, UNCERTAIN } from "../../../domain/operations/journal.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import type { Transaction } from "../../../store/store.ts";
import { eachStream } from "../../../store/streams.ts";
import { defineCommand } from "../../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson } from "../../output.ts";

async function summaries(tx: Transaction, onlyUncertain: boolean): Promise<OperationSummary[]> {
  const found: OperationSummary[] = [];
  for await (const operation of eachStream(tx, operationStreams, onlyUncertain ? UNCERTAIN : undefined)) {
    found.push(operationSummary(operation));
  }
  return found;
}

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, uncertain: { help: "Only those with no result and no finding" }, ...JSON_OPTION },
  example: "--uncertain --workspace /srv/packr/lab",
  async run(values) {
    const operations = await withWorkspace(
      locationOf(values),
      ({ store }) => store.read((tx) => summaries(tx, values.uncertain ?? false)),
    );
    if (values.json) return printJson({ operations });
    if (operations.length === 0) return print(`No ${values.uncertain ? "uncertain " : ""}operations.`);
    const rows = operations.map((row) => [row.operation_ref, row.tool, row.reserved_at ?? "", row.state]);
    print(columns([["REFERENCE", "TOOL", "RESERVED", "STATE"], ...rows]));
  },
});
