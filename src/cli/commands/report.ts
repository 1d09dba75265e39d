import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { gatherReport } from "../../report/gather/gather.ts";
import { withWorkspace } from "../../workspace/workspace.ts";
import { writeFreshFile } from "../../platform/private_files.ts";
import { renderReport } from "../../report/page/page.ts";
import { defineCommand, required } from "../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../location.ts";
import { columns, JSON_OPTION, print, printJson } from "../output.ts";

export const command = defineCommand({
  options: {
    out: { value: "FILE", help: "The HTML file to write; it must not exist yet" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "The file is private, runs no script and loads nothing. It holds what agents wrote, so share it with care.",
  example: "--out report.html --workspace /srv/packr/lab",
  async run(values) {
    const path = resolve(required("--out", values.out));
    const { report, page } = await withWorkspace(findLocation(values), async ({ store, setup }) => {
      const report = await store.read((tx) => gatherReport(tx, setup));
      const page = renderReport(report);
      writeFreshFile(path, page);
      return { report, page };
    });
    const { attention, missions, agents, operations, notes } = report;
    const counts = Object.entries({ attention, missions, agents, operations, notes })
      .map(([name, { total }]) => [name, total] as const);
    if (values.json) return printJson({ path, bytes: Buffer.byteLength(page), counts: Object.fromEntries(counts) });
    print(columns([["wrote", path], ...counts.map(([name, total]) => [name, String(total)])]));
  },
});
