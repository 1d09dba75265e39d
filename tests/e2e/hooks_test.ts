import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { writePrivate } from "../../scripts/driver/site.ts";
import { hookOf, hookSuite } from "../suites/hooks.ts";
import { scratch } from "../support/program.ts";

hookSuite(Deno.test, () => ["--workspace", scratch()]);

Deno.test("a hook that fails says so, and never exits with the code that blocks", async () => {
  const [broken, held] = [scratch(), scratch()];
  writePrivate(join(broken, ".packr/journal.db"), "not a database".repeat(100));
  await hookOf("codex", ["--workspace", held])("SessionStart");
  const database = new DatabaseSync(join(held, ".packr/journal.db"));
  database.exec("begin immediate");
  const event = JSON.stringify({ session_id: "s", hook_event_name: "Stop" });
  const results = await Promise.all([
    hookOf("codex", ["--workspace", broken]).send(event),
    hookOf("codex", ["--workspace", held]).send(event),
    hookOf("codex", ["--workspace", broken]).send("{"),
    hookOf("mistyped", ["--workspace", broken]).send(event),
  ]);
  database.close();
  assert.deepEqual(
    results.map(({ code, stdout, stderr }) => [code, stdout, stderr.split(/[: ]/)[0]]),
    ["STORE_DAMAGED", "STORE_BUSY", "INVALID_ARGUMENTS", "--host"].map((first) => [1, "", first]),
  );
});
