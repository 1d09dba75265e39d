import assert from "node:assert/strict";
import { join } from "node:path";
import { PASSWORD, Postgres } from "../../scripts/driver/postgres.ts";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { projectNotesSuite } from "../suites/project_notes.ts";
import { agentOn } from "../support/governance.ts";
import { checkKnowledge } from "../support/knowledge.ts";
import { authorised, batch, createMission, observe, record } from "../support/missions.ts";
import { assertRefused, cli, cliJson, eventually, openWorkspace, scratch } from "../support/program.ts";
import { storageSuite } from "../support/storage.ts";

Deno.test("PostgreSQL as a store", async (test) => {
  await using postgres = await (await Postgres.create()).start();
  await storageSuite(test, () => openPostgres(postgres.url, "suite"));

  await test.step("search and notes work as on SQLite", async () => {
    await using session = await openWorkspace(scratch(), "--settings", postgres.settings("knowledge"));
    await checkKnowledge(session);
  });

  await projectNotesSuite(test, ["--workspace", scratch(), "--settings", postgres.settings("projects")]);

  await test.step("a held stream delays no other, and a deadlock is retried", async () => {
    const store = await openPostgres(postgres.url, "locks");
    await store.write(async (tx) => {
      await tx.lock("mission", "held");
      await store.write((other) => other.lock("mission", "free"));
    });
    const holding = { a: Promise.withResolvers(), b: Promise.withResolvers() };
    let attempts = 0;
    const crossing = (first, second) =>
      store.write(async (tx) => {
        attempts++;
        await tx.lock("agent", first);
        holding[first].resolve();
        await holding[second].promise;
        await tx.lock("agent", second);
      });
    await Promise.all([crossing("a", "b"), crossing("b", "a")]);
    assert(attempts >= 3);
    await store.close();
  });

  await test.step("calls that wait for locked missions leave connections for the others", async () => {
    await using session = await openWorkspace(scratch(), "--settings", postgres.settings("crowded"));
    const locked = ["a", "b", "c", "d", "e"];
    for (const id of [...locked, "free"]) await createMission(session, id);
    const batches = await Promise.all(locked.map((id) => batch(session, id, observe("stage", "draft"))));
    const holder = await openPostgres(postgres.url, "crowded");
    const calls = await holder.write(async (tx) => {
      for (const id of locked) await tx.lock("mission", id);
      const waiting = [...Array(20).fill(batches[0]), ...batches].map((args) => session.send("record", args));
      await eventually(async () => (await postgres.query("select from pg_locks where not granted")).length > 0);
      assert.equal((await record(session, "free", observe("stage", "draft"))).revision, 1);
      return waiting;
    }).finally(holder.close);
    for (const { body } of await Promise.all(calls)) assert.equal(body.revision, 1, JSON.stringify(body));
  });

  await test.step("a role that owns only its ready-made schema is enough, and is told the schema's name", async () => {
    await postgres.query("create role modest login password 'modest'");
    await postgres.query("revoke create, temporary on database postgres from public");
    const settings = postgres.settings("ready", postgres.url.replace(/\/\/.*@/, "//modest:modest@"));
    const workspace = scratch();
    const where = ["--workspace", workspace, "--settings", settings];
    await using session = await openWorkspace(workspace, "--settings", settings);
    const { error } = (await session.send("missions")).body;
    await postgres.query(/CREATE SCHEMA.*/.exec(error.next_action)[0].replace("<role>", "modest"));
    await createMission(session, "m");
    await (await agentOn(session, "ada")).call("leave_note", { summary: "Least privilege" });
    assert((await cliJson("journal", "verify", ...where)).ok);
    assert((await cliJson("journal", "backup", "--out", join(scratch(), "backup.db"), ...where)).events > 0);
  });

  await test.step("a record is copied whole and once, goes on there, and backs up to a file", async () => {
    const [local, settings] = [scratch(), postgres.settings(undefined)];
    await using before = await openWorkspace(local);
    const { client_session_id } = await agentOn(before, "ada");
    await createMission(before, "m");
    await record(before, "m", ...authorised());
    await before.call("leave_note", { summary: "ConnectionIdentities across\0" });
    const exported = async (...more) => (await cli("journal", "export", "--workspace", local, ...more)).stdout;
    const original = await exported();
    const copy = ["journal", "copy", "--workspace", local, "--settings", settings];
    assert.match((await cli(...copy)).stderr, /events: 5 of 5/);
    assert.equal((await cliJson(...copy)).events, 5);
    assert.equal(await exported("--settings", settings), original);

    await using elsewhere = await openWorkspace(scratch(), "--settings", settings);
    assert.equal(
      (await elsewhere.call("leave_note", { summary: "ConnectionIdentities across", client_session_id })).similar
        .length,
      1,
    );
    assertRefused(await cli(...copy), "STORE_NOT_EMPTY");
    const backup = [
      "journal",
      "backup",
      "--out",
      join(scratch(), "backup.db"),
      "--workspace",
      local,
      "--settings",
      settings,
    ];
    assert.equal((await cliJson(...backup)).events, 6);
  });

  await test.step("no error holds any part of the URL", async () => {
    const { port } = new URL(postgres.url);
    for (
      const url of [
        postgres.url.replace("s3cret", "wrong"),
        `${postgres.url}_absent`,
        `${postgres.url}?sslmode=require`,
        postgres.url.replace("%2F", "/"),
      ]
    ) {
      const result = await cli("status", "--workspace", scratch(), "--settings", postgres.settings("any", url));
      assertRefused(result, url.includes(PASSWORD) ? "SETTINGS_INVALID" : "STORE_UNAVAILABLE");
      assert.doesNotMatch(result.stderr, /s3cret|wrong|packr_user|_absent|127\.0\.0\.1/);
      assert.doesNotMatch(result.stderr, new RegExp(`\\b${port}\\b`));
    }
  });
});
