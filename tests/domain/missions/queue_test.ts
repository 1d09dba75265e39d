import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { Kysely } from "kysely";
import { findPlaces } from "../../../src/domain/missions/work_queries.ts";
import { migrate } from "../../../src/store/migrations.ts";
import { sqliteDialect } from "../../../src/store/sqlite/driver.ts";
import { ENGINE } from "../../../src/store/sqlite/store.ts";

const READY = { state: "ready", tasksOnly: true };

async function storeOfFormat(database, format) {
  const queries = [];
  const db = new Kysely({ dialect: sqliteDialect(database), log: ({ query }) => void queries.push(query) });
  await migrate(db, ENGINE, format);
  return { db, queries };
}

Deno.test("the next task is read from one range of an index for each name of its project", async () => {
  using database = new DatabaseSync(":memory:");
  const tx = await storeOfFormat(database);
  for (const [projects, searched] of [[undefined, "work_by_age"], [["/app"], "work_by_project.*project=\\?"]]) {
    await findPlaces(tx, { ...READY, projects }, 1);
    const { sql, parameters } = tx.queries.at(-1);
    const plan = database.prepare(`explain query plan ${sql}`).all(...parameters);
    const reads = plan.filter(({ detail }) => /^(SEARCH|SCAN) work /.test(detail));
    assert.equal(reads.length, projects ? 2 : 1);
    for (const { detail, parent } of reads) {
      assert.match(detail, new RegExp(`^SEARCH work USING COVERING INDEX ${searched}`));
      assert(!plan.some((step) => step.parent === parent && /TEMP B-TREE/.test(step.detail)), "the range is sorted");
    }
  }
});

Deno.test("a queue of format 3 keeps its order, also in a project with very many clones", async () => {
  using database = new DatabaseSync(":memory:");
  const tx = await storeOfFormat(database, 3);
  const rows = [["z", 1], ["a", 3], ["m", 2], ["n", 2]]
    .map(([id, added_at]) => ({ id, added_at, state: "ready", is_task: 1, project: `/clone-${added_at}`, unmet: 0 }));
  await tx.db.insertInto("work").values(rows).execute();
  await migrate(tx.db, ENGINE);
  const projects = Array.from({ length: 1000 }, (_, number) => `/clone-${number}`);
  const places = await findPlaces(tx, { ...READY, projects }, 10);
  assert.deepEqual(places.map(({ id, priority }) => `${id}${priority}`), ["z2", "m2", "n2", "a2"]);
});
