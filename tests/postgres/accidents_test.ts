import assert from "node:assert/strict";
import { join } from "node:path";
import { Postgres } from "../../scripts/driver/postgres.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { countedSite, startSession, WORK } from "../support/accidents.ts";
import { CACHED, NO_REINVOKE, outcome } from "../support/envelope.ts";
import { reply } from "../support/peer.ts";
import { assertRefused, cli, cliJson, refusal, scratch } from "../support/program.ts";

Deno.test("accidents on PostgreSQL", async (test) => {
  await using postgres = await (await Postgres.create()).start();
  await using site = await countedSite(JSON.parse(Deno.readTextFileSync(postgres.settings(undefined))));
  const schemas = async () =>
    (await postgres.query("select nspname from pg_namespace where nspname like 'packr%'")).map((row) => row.nspname);
  const replays = async (session, ref) =>
    assert.equal(outcome(await session.send(WORK, site.operation(ref)))[2], CACHED);

  await test.step("naming only the folder says where the record is, and a mistyped ID makes no record", async () => {
    for (
      const result of [await cli("status", "--workspace", site.folder), await startSession("--workspace", site.folder)]
    ) {
      assertRefused(result, "WORKSPACE_NOT_FOUND");
      assert(result.stderr.includes("is in PostgreSQL") && result.stderr.includes(site.where[1]), result.stderr);
    }
    const mistyped = await cli("status", "--workspace", scratch(), "--settings", postgres.settings("mistyped"));
    assert.match(mistyped.stderr, /^WORKSPACE_NOT_FOUND: There is no record in PostgreSQL/);
    assert.deepEqual(await schemas(), []);
  });

  await test.step("removing the state folder loses nothing", async () => {
    await using before = await site.serve();
    await before.call(WORK, site.operation("first"));
    Deno.removeSync(join(site.folder, ".packr"), { recursive: true });
    await using after = await site.serve();
    await replays(after, "first");
  });

  await test.step("a result outlasts a broken connection, and reaches the caller while the database is down", async () => {
    await using session = await site.serve();
    const answer = site.plane.behave;
    const END_OTHERS = "select pg_terminate_backend(pid) from pg_stat_activity " +
      "where backend_type = 'client backend' and pid <> pg_backend_pid()";
    site.plane.behave = (socket) => postgres.query(END_OTHERS).then(() => reply(socket, {}));
    assert.equal((await session.call(WORK, site.operation("brief"))).reconciliation.state, "RECORDED");
    site.plane.behave = (socket) => postgres.crash().then(() => reply(socket, {}));
    assert.equal((await session.call(WORK, site.operation("lasting"))).reconciliation.state, "RESULT_NOT_RECORDED");
    site.plane.behave = answer;
    await postgres.start();
    await refusal(session, WORK, site.operation("lasting"), NO_REINVOKE);
  });

  await test.step("a dropped schema is refused until it is restored, or a person starts afresh", async () => {
    const backup = join(scratch(), "backup.db");
    await cliJson("journal", "backup", "--out", backup, ...site.where);
    const drop = async () => postgres.query(`drop schema ${(await schemas())[0]} cascade`);
    await using running = await site.serve();
    await replays(running, "first");
    await drop();
    await using started = await site.serve();
    for (const session of [running, started]) {
      const { next_action } = await refusal(session, WORK, site.operation("first"), "STORE_DAMAGED");
      assert.match(next_action, /journal start-afresh/);
      await refusal(session, "onboard", { name: "ada" }, "STORE_DAMAGED");
    }
    assertRefused(await startSession(...site.where), "STORE_DAMAGED");
    assert.deepEqual(await schemas(), []);

    writePrivate(join(site.folder, ".packr/journal.db"), Deno.readFileSync(backup));
    await cliJson("journal", "copy", ...site.where);
    await replays(running, "first");
    await drop();
    await cliJson("journal", "start-afresh", ...site.where);
    await started.call(WORK, site.operation("new"));
  });

  await test.step("a dropped schema that a new machine makes again runs nothing a second time", async () => {
    await postgres.query(`drop schema ${(await schemas())[0]} cascade`);
    const id = Deno.readTextFileSync(join(site.folder, ".packr/workspace_id"));
    await cliJson("mission", "add", "Anything", "--workspace", scratch(), "--settings", postgres.settings(id));
    await using session = await site.serve();
    const { message } = await refusal(session, WORK, site.operation("new"), "STORE_DAMAGED");
    assert.match(message, /lacks the operation "new"/);
  });
  assert.deepEqual(site.runs(), ["first", "brief", "lasting", "new"]);
});
