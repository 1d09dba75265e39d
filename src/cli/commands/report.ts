import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { issuedAmong } from "../../domain/agents/stored_credentials.ts";
import { writeFreshFile } from "../../platform/private_files.ts";
import { possibleSessionIdsIn } from "../../platform/redaction.ts";
import { reportDocument } from "../../report/document.ts";
import { gatherReport } from "../../report/gather/gather.ts";
import type { Report, Section } from "../../report/model.ts";
import { placeOf } from "../../workflows/projects/known_projects.ts";
import { withWorkspace } from "../../workspace/workspace.ts";
import { defineCommand, required, UsageError } from "../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../location.ts";
import { columns, JSON_OPTION, print, printJson } from "../output.ts";
import { timeIn } from "../time_option.ts";

/** By the names that the result has. */
function tallies({ attention, sections }: Report): [string, Pick<Section, "total"> & { items: unknown[] }][] {
  const { work: missions, agents, operations, knowledge: notes, checks, reviews } = sections;
  return Object.entries({ attention, missions, agents, operations, notes, checks, reviews });
}

export const command = defineCommand({
  options: {
    out: { value: "FILE", help: "The HTML file to write; it must not exist yet" },
    since: {
      value: "WHEN",
      help: "Only what is open or changed since then: 12h, 7d, 2w, 2026-03-01 or 2026-03-01T09:30",
    },
    until: { value: "WHEN", help: "Things as they stood then, in the same forms" },
    mission: { value: "ID", multiple: true, help: "Only this task or mission, its checks and agents; may be repeated" },
    project: { value: "DIR", help: "Only this project, by its folder or its name" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "The file is private and loads nothing. It holds what agents wrote, so share it with care.",
  example: "--out report.html --since 7d",
  async run(values) {
    const path = resolve(required("--out", values.out));
    const selection = {
      since: timeIn("--since", values.since, "start"),
      until: timeIn("--until", values.until, "end"),
      missions: values.mission,
      project: values.project && (placeOf(resolve(values.project))?.project ?? values.project),
    };
    if ((selection.since ?? -Infinity) > (selection.until ?? Infinity)) {
      throw new UsageError("--since is after --until");
    }
    const { report, page } = await withWorkspace(findLocation(values), async (workspace) => {
      const gathered = await workspace.store.read((tx) => gatherReport(tx, workspace.setup, selection));
      const report = { ...gathered, has_no_record: !workspace.hasRecord };
      const possible = possibleSessionIdsIn(JSON.stringify(report));
      const page = reportDocument(report, await workspace.store.read((tx) => issuedAmong(tx, possible)));
      writeFreshFile(path, page);
      return { report, page };
    });

    const all = tallies(report);
    if (values.json) {
      return printJson({
        path,
        bytes: Buffer.byteLength(page),
        counts: Object.fromEntries(all.map(([name, { total }]) => [name, total])),
        included: Object.fromEntries(all.map(([name, { items }]) => [name, items.length])),
      });
    }
    const rows = all.map((
      [name, { items, total }],
    ) => [name, items.length < total ? `${items.length} of ${total}` : `${total}`]);
    print(columns([["wrote", path], ...rows]));
    if (Object.values(report.sections).some(({ left_out }) => left_out > 0)) {
      print("The oldest did not fit. To get them, narrow it with --since, --until, --mission or --project.");
    }
  },
});
