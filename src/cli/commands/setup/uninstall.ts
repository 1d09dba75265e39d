import { uninstall } from "../../../install/uninstalling.ts";
import { defineCommand } from "../../command.ts";
import { columns, JSON_OPTION, print, printJson } from "../../output.ts";
import { printSection } from "./host_options.ts";

export const command = defineCommand({
  operands: ["DIR"],
  options: JSON_OPTION,
  details: "Deletes the program, releases, plugins and caches in DIR, and prints each host's commands to remove its " +
    "plugin. The record, its backups and the setups stay, and init finds them again.",
  example: "/srv/packr",
  run(values, [folder]) {
    const result = uninstall(folder as string);
    if (values.json) return printJson(result);
    const { installation, hosts, kept, left } = result;
    print(`Removed the program, releases, plugins and caches of ${installation}. These stay:`);
    print(columns([
      [
        "",
        "record",
        kept.record_in_postgres ? `in PostgreSQL, with this machine's part in ${kept.record}` : kept.record,
      ],
      ...kept.backups.map((path) => ["", "backups", path]),
      ...kept.setups.map((path) => ["", "setup", path]),
    ]));
    if (left.length > 0) printSection("Also left, because they are in use or init did not write them:", left);
    for (const { host, remove } of hosts) printSection(`Remove the plugin from ${host}:`, remove);
    const step = hosts.length > 0 ? "run the commands above, and delete" : "delete";
    print(`\nNext: ${step} any entry that you pasted into a host's settings. Then restart the hosts.`);
  },
});
