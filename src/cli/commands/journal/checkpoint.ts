import { resolve } from "node:path";
import { writeFreshFile } from "../../../platform/private_files.ts";
import { takeCheckpoint } from "../../../workspace/checkpoint.ts";
import { requireIntact, verifyRecord } from "../../../workspace/verification.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, required } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { EMPTY_RECORD, JSON_OPTION, print, printJson, warn } from "../../output.ts";

export const command = defineCommand({
  options: {
    out: { value: "FILE", help: "The checkpoint to write; it must not exist" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details:
    "Verifies the record, and writes digests of it and none of its text. Keep the file for journal verify --against.",
  example: "--out /mnt/elsewhere/project.checkpoint --workspace /srv/project",
  async run(values) {
    const path = resolve(required("--out", values.out));
    const checkpoint = await withWorkspace(findLocation(values), ({ setup, store }) =>
      store.read(async (tx) => {
        requireIntact(await verifyRecord(setup, tx));
        return await takeCheckpoint(tx);
      }));
    writeFreshFile(path, `${JSON.stringify(checkpoint)}\n`);
    const { events, streams: { length: streams } } = checkpoint;
    if (values.json) printJson({ path, streams, events });
    else print(`Wrote ${path}, which covers ${events} events in ${streams} streams.`);
    if (events === 0) warn(EMPTY_RECORD);
  },
});
