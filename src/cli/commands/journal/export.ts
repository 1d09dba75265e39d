import { resolve } from "node:path";
import { exportEvents, exportEventsToFile } from "../../../workspace/exporting.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";

/** A reader such as `head` closes the pipe once it has seen enough, which is no failure. */
function ignoreBrokenPipe(error: unknown): void {
  if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
}

export const command = defineCommand({
  options: {
    out: { value: "FILE", help: "A private file to write instead of standard output; it must not exist" },
    ...LOCATION_OPTIONS,
    json: { help: "Accepted for symmetry: the output is always JSON Lines" },
  },
  details:
    "One event a line, with its stream, position and digest. It holds whatever agents and people wrote, secrets included.",
  example: "--out journal.jsonl --workspace /srv/project",
  run: (values) =>
    withWorkspace(findLocation(values), ({ store }) => {
      if (values.out) return exportEventsToFile(store, resolve(values.out));
      return exportEvents(store, Deno.stdout).catch(ignoreBrokenPipe);
    }),
});
