import { loadSetup } from "../../../config/setup.ts";
import { startAfresh } from "../../../workspace/starting_afresh.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "For a record that is gone and has no backup. Operations that it held could run again. " +
    "A record that is still there is refused.",
  example: "--installation /srv/packr",
  async run(values) {
    const { remains_path } = await startAfresh(await loadSetup(findLocation(values)));
    if (values.json) return printJson({ started_afresh: true, remains_path });
    print("The record is now empty. Earlier operation references are forgotten, and could run again.");
    if (remains_path) print(`What was left of the store is in ${remains_path}.`);
    print("Next: start this workspace's servers again.");
  },
});
