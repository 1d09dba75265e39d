import { attentionOf } from "../../workflows/attention/attention.ts";
import { withWorkspace } from "../../workspace/workspace.ts";
import { defineCommand } from "../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../location.ts";
import { JSON_OPTION, print, printJson } from "../output.ts";

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "Lists paused agents, open reviews, open begins and uncertain operations.",
  example: "--workspace /srv/project",
  async run(values) {
    const attention = await withWorkspace(
      findLocation(values),
      ({ store, setup }) => store.read((tx) => attentionOf(tx, setup)),
    );
    if (values.json) return printJson({ attention });
    if (attention.length === 0) return print("Nothing needs attention.");
    // One line each, so that an agent's text cannot pass for a command to run.
    const entries = attention.map(({ kind, since, summary, command }) =>
      `${kind.replace("_", " ").toUpperCase()} since ${since}\n  ${summary.replace(/\s+/g, " ")}\n  Run: ${command}`
    );
    print(entries.join("\n\n"));
  },
});
