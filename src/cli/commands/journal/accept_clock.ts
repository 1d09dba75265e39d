import { acceptClock } from "../../../domain/missions/accept_clock.ts";
import { isoTime } from "../../../platform/clock.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { statement } from "../../statement.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["MISSION"],
  options: { note: { value: "TEXT", help: "What happened, for the record" }, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "Use it when this machine's clock is right, and an earlier write was stamped with a time in the future.",
  example: `launch-post --note "The VM's clock was a year ahead" --workspace /srv/project`,
  async run(values, [mission_id]) {
    const note = values.note && statement("--note", values.note);
    const { stream, was_at } = await withWorkspace(
      findLocation(values),
      ({ store }) => store.write((tx) => acceptClock(tx, mission_id as string, note)),
    );
    const corrected = was_at !== undefined;
    if (values.json) printJson({ mission_id, corrected, revision: stream.state.revision, was_at });
    else if (corrected) print(`"${mission_id}" stood at ${isoTime(was_at)}. It now goes on from the present time.`);
    else print(`"${mission_id}" is not ahead of the clock, so nothing was changed.`);
  },
});
