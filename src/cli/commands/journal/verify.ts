import { resolve } from "node:path";
import { Refusal } from "../../../platform/refusal.ts";
import { REDACTIONS_ID, redactionStreams } from "../../../store/redactions.ts";
import { loadStream } from "../../../store/streams.ts";
import { lostSince, readCheckpoint } from "../../../workspace/checkpoint.ts";
import { listFaults, requireIntact, verifyRecord } from "../../../workspace/verification.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { EMPTY_RECORD, JSON_OPTION, print, printJson, warn } from "../../output.ts";

export const command = defineCommand({
  options: {
    against: { value: "FILE", help: "Also fail if anything that this checkpoint covered is gone or changed" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "Names each edited, removed or reordered event, wrong stored state, wrong search index and damaged page.",
  example: "--workspace /srv/project",
  async run(values) {
    const checkpoint = values.against === undefined ? undefined : readCheckpoint(resolve(values.against));
    const { verification, lost, redacted } = await withWorkspace(
      findLocation(values),
      ({ setup, store }) =>
        store.read(async (tx) => {
          const verification = await verifyRecord(setup, tx);
          const isComparable = checkpoint && verification.faults.length === 0;
          const lost = isComparable ? await lostSince(tx, checkpoint) : [];
          const log = verification.faults.length === 0
            ? await loadStream(tx, redactionStreams, REDACTIONS_ID)
            : undefined;
          return { verification, lost, redacted: log?.state };
        }),
    );
    const faults = [...verification.faults, ...lost];
    if (values.json) printJson({ ok: faults.length === 0, ...verification, faults, redactions: redacted?.redactions });
    requireIntact(verification);
    if (lost.length > 0) throw new Refusal("CHECKPOINT_MISMATCH", listFaults(lost));
    if (verification.events === 0) warn(EMPTY_RECORD);
    if (values.json) return;
    print(`Intact: ${verification.events} events in ${verification.streams} streams.`);
    if (redacted) print(`Redactions: ${redacted.redactions}, which changed ${redacted.events} events.`);
    if (checkpoint) print(`They include all ${checkpoint.events} events of the checkpoint of ${checkpoint.taken_at}.`);
  },
});
