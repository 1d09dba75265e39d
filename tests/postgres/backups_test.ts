import { Postgres } from "../../scripts/driver/postgres.ts";
import { backupSuite } from "../suites/backups.ts";
import { countedWorkspace } from "../support/backups.ts";
import { cliJson, scratch } from "../support/program.ts";

Deno.test("backups on PostgreSQL", async (test) => {
  await using postgres = await (await Postgres.create()).start();
  let made = 0;
  async function newWorkspace() {
    const id = `w${++made}`;
    const workspace = await countedWorkspace({ settings: JSON.parse(Deno.readTextFileSync(postgres.settings(id))) });
    const schema = async () =>
      (await postgres.query(`select nspname from pg_namespace where nspname like 'packr_${id}_%'`))[0].nspname;
    const lose = async () => postgres.query(`drop schema ${await schema()} cascade`);
    return Object.assign(workspace, {
      sql: async (statements) => postgres.query(`set search_path = ${await schema()}; ${statements}`),
      lose,
      async swapFor(backup) {
        await lose();
        await cliJson("journal", "restore", backup, "--workspace", scratch(), "--settings", postgres.settings(id));
      },
      misindexThirdNote: "update notes set terms = 'other' where number = 3",
    });
  }
  const steps = [];
  backupSuite((name, run) => steps.push([name, run]), newWorkspace);
  for (const [name, run] of steps) await test.step(name, run);
});
