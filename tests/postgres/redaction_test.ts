import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Postgres } from "../../scripts/driver/postgres.ts";
import { leakEverywhere, SECRET, textFile } from "../suites/redaction.ts";
import { cliJson, launch, open, scratch } from "../support/program.ts";

Deno.test("after redact no file of the workspace's tables or indexes holds the text", async () => {
  await using postgres = await (await Postgres.create()).start();
  const where = ["--workspace", scratch(), "--settings", postgres.settings("leaky")];
  await using session = await open(launch(...where));
  await leakEverywhere(session);
  async function holders() {
    await postgres.query("checkpoint");
    const files = await postgres.query(`select relname, pg_relation_filepath(oid) as path,
      current_setting('data_directory') as data from pg_class where pg_relation_filepath(oid) is not null`);
    return files.filter(({ data, path }) => readFileSync(join(data, path)).includes("zq7leak"))
      .map(({ relname }) => relname);
  }
  assert((await holders()).includes("events"));
  await cliJson("journal", "redact", "--text-file", textFile(SECRET), ...where);
  assert.deepEqual(await holders(), []);
});
