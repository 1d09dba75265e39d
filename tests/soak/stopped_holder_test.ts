import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { countedSite, startSession, WORK } from "../support/accidents.ts";
import { assertRefused, cli, refusal } from "../support/program.ts";

// Here and not in the default suite, because a server waits 15 seconds before it gives up.
Deno.test("while the write lock is held nothing runs, and a server, a hook and doctor say how to find it", async () => {
  await using site = await countedSite();
  await using session = await site.serve();
  await session.call(WORK, site.operation("first"));
  using holder = new DatabaseSync(join(site.folder, ".packr/journal.db"));
  holder.exec("begin immediate");
  const [{ next_action }, hook, doctor] = await Promise.all([
    refusal(session, WORK, site.operation("second"), "STORE_BUSY"),
    startSession(...site.where),
    cli("doctor", ...site.where),
  ]);
  assertRefused(hook, "STORE_BUSY");
  assert.equal(doctor.code, 1);
  for (const advice of [next_action, hook.stderr, doctor.stderr]) assert.match(advice, /journal\.db-shm/);
  assert.deepEqual(site.runs(), ["first"]);
  holder.exec("rollback");
  await session.call(WORK, site.operation("second"));
});
