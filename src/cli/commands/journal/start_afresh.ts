import { loadSetup } from "../../../config/setup.ts";
import { startAfresh } from "../../../workspace/starting_afresh.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "For a record that is gone and has no backup. Operations that it held could run again. " +
    "An older copy that has taken its place is kept. A record that has lost nothing is refused.",
  example: "--installation /srv/packr",
  async run(values) {
    const { kept, remains_path } = await startAfresh(await loadSetup(findLocation(values)));
    if (values.json) return printJson({ started_afresh: true, kept, remains_path });
    if (kept) return print("The record is kept as it is. The operations that it lacks could run again.");
    print("The record is now empty. Earlier operation references are forgotten, and could run again.");
    if (remains_path) print(`What was left of the store is in ${remains_path}.`);
    print("Next: start this workspace's servers again.");
  },
});
