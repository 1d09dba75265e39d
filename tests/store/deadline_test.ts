import assert from "node:assert/strict";
import { join } from "node:path";
import { Deadline, sleep } from "../../src/platform/clock.ts";
import { openSqlite } from "../../src/store/sqlite/store.ts";
import { transactBy } from "../../src/store/store.ts";
import { scratch } from "../support/program.ts";

Deno.test("work that outlasts its deadline is refused and never commits, whether it waits or computes", async () => {
  const store = await openSqlite(join(scratch(), "journal.db"));
  const writing = (key, meanwhile) => async ({ db }) => {
    await db.insertInto("aliases").values({ key, agent_id: "a" }).execute();
    await meanwhile();
  };
  const { promise: hanging, resolve: goOn } = Promise.withResolvers();
  await assert.rejects(transactBy(new Deadline(20), store, "write", writing("waits", () => hanging)), {
    code: "STORE_BUSY",
  });
  goOn();
  await sleep(0);
  const deadline = new Deadline(20);
  const compute = () => {
    while (!deadline.hasPassed);
  };
  await assert.rejects(transactBy(deadline, store, "write", writing("computes", compute)), { code: "STORE_BUSY" });
  await transactBy(new Deadline(60_000), store, "write", writing("in time", () => {}));
  const rows = await store.read(({ db }) => db.selectFrom("aliases").select("key").execute());
  assert.deepEqual(rows.map(({ key }) => key), ["in time"]);
  await store.close();
});
