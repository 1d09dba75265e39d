// The pages on keeping a record: backups, accidents, redaction and fleets.
import { join } from "node:path";
import { Postgres } from "../../scripts/driver/postgres.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { blocksOf, terminal } from "./examples.ts";
import { installedTerminal } from "./installed.ts";

const KEY = "an-example-key-4eC39HqL";
const BACK_UP = "packr-agent-mcp journal backup --out monday.db";

async function terminalWithTwoTasks() {
  const reader = await installedTerminal();
  for (const title of ["Fix login", "Rotate keys"]) {
    await reader.type(`packr-agent-mcp mission add "${title}" --details "Use the key ${KEY}"`);
  }
  return reader;
}

Deno.test("backups.md: a backup is restored, and a checkpoint shows what went", async () => {
  const { follow } = await terminalWithTwoTasks();
  await follow(blocksOf("docs/backups.md", "console").join(""));
});

Deno.test("accidents.md: a deleted store is refused, and restored", async () => {
  const { follow, type } = await terminalWithTwoTasks();
  await type(BACK_UP);
  await follow(blocksOf("docs/reference/accidents.md", "console")[0], {
    "The script deletes": () => type("rm ~/packr/workspace/.packr/journal.db*"),
  });
});

Deno.test("redaction.md: a key is removed, and the record still verifies", async () => {
  const { follow, type } = await terminalWithTwoTasks();
  await type(`${BACK_UP}; echo ${KEY} > leaked.txt`);
  await follow(blocksOf("docs/reference/redaction.md", "console")[0]);
});

Deno.test("fleet.md: two folders share one record", async () => {
  await using postgres = await Postgres.create();
  await postgres.start();
  const { follow, folder, home } = terminal();
  writePrivate(join(home, "database.url"), postgres.url);
  writePrivate(join(folder, "fleet.json"), blocksOf("docs/reference/fleet.md", "json")[0].replace("/home/you", home));
  await follow(blocksOf("docs/reference/fleet.md", "console")[0]);
});
