import { copyToPostgres } from "../../../workspace/copy_to_postgres.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson, warn } from "../../output.ts";

const PROGRESS_INTERVAL_MS = 1000;

/** Prints at most one line an interval, and the last line of each table. */
function progressPrinter(): (table: string, done: number, total: number) => void {
  let shownAt = -Infinity;
  return (table, done, total) => {
    if (done < total && performance.now() - shownAt < PROGRESS_INTERVAL_MS) return;
    shownAt = performance.now();
    warn(`${table}: ${done} of ${total}`);
  };
}

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details:
    "Copies the workspace's SQLite store to the PostgreSQL store that the settings name. Stop its servers first.",
  example: "--workspace /srv/project --settings /srv/packr/fleet.json",
  async run(values) {
    const progress = progressPrinter();
    const copied = await withWorkspace(
      findLocation(values),
      (workspace) => copyToPostgres(workspace, progress),
      "replace",
    );
    if (values.json) return printJson(copied);
    print(`PostgreSQL holds ${copied.events} events in ${copied.streams} streams, and every chain digest matches.`);
  },
});
