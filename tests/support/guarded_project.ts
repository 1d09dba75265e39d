// A project whose scripts count their own runs, outside its files.
import { join } from "node:path";
import { listOperations } from "../../src/workflows/operations/list_operations.ts";
import { checkedProject, CHECKS } from "./checked_project.ts";
import { scratch } from "./program.ts";

export const ONCE = {
  deploy: { command: "./deploy.sh", unless: ["--dry-run"] },
  migrate: { command: "./migrate.sh" },
  invoice: { tool: "billing-eu/send_invoice" },
};

/** Each script fails when its first argument is `bad`. */
export async function guardedProject(once: object = ONCE, files = {}) {
  const tally = join(scratch(), "runs");
  Deno.writeTextFileSync(tally, "");
  const script = (name) =>
    `#!/bin/sh\necho "${name} $*" >> '${tally}'\n[ -f after.sh ] && sh after.sh\n[ "$1" != bad ]\n`;
  const scripts = { "deploy.sh": script("deploy"), "migrate.sh": script("migrate") };
  const project = await checkedProject({ checks: { test: CHECKS.test }, on_stop: "off", once }, {
    ...scripts,
    ...files,
  });
  return {
    ...project,
    runs: () => Deno.readTextFileSync(tally).split("\n").filter(Boolean),
    operations: () => project.workspace.store.read((tx) => listOperations(tx, false)),
  };
}

export const refIn = (denial: string): string => /once:\w+:\w+:\d+/.exec(denial)![0];
