import assert from "node:assert/strict";
import { join } from "node:path";
import { PASSWORD, Postgres } from "../../scripts/driver/postgres.ts";
import { runTool } from "../../scripts/project.ts";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { agentOn } from "../support/governance.ts";
import { checkKnowledge } from "../support/knowledge.ts";
import { authorised, createMission, record } from "../support/missions.ts";
import { assertRefused, cli, cliJson, openWorkspace, scratch } from "../support/program.ts";
import { storageSuite } from "../support/storage.ts";

Deno.test("PostgreSQL as a store", async (test) => {
  await using postgres = await (await Postgres.create()).start();
  await storageSuite(test, () => openPostgres(postgres.url, "suite"));

  await test.step("search and notes work as on SQLite", async () => {
    await using session = await openWorkspace(scratch(), "--settings", postgres.settings("knowledge"));
    await checkKnowledge(session);
  });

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

  await test.step("a record is copied whole and once, goes on there, and backs up to a file", async () => {
    const [local, settings] = [scratch(), postgres.settings(undefined)];
    await using before = await openWorkspace(local);
    const { client_session_id } = await agentOn(before, "ada");
    await createMission(before, "m");
    await record(before, "m", ...authorised());
    await before.call("leave_note", { summary: "ConnectionIdentities across\0" });
    const copy = ["journal", "copy", "--workspace", local, "--settings", settings];
    assert.match((await cli(...copy)).stderr, /events: 5 of 5/);
    assert.equal((await cliJson(...copy)).events, 5);
    const exported = async (...more) => (await cli("journal", "export", "--workspace", local, ...more)).stdout;
    assert.equal(await exported("--settings", settings), await exported());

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
      assert.doesNotMatch(result.stderr, new RegExp(`s3cret|wrong|packr_user|_absent|127\\.0\\.0\\.1|${port}`));
    }
  });
});

Deno.test("the URL's TLS options are honoured", async () => {
  await using postgres = await Postgres.create();
  const path = (name) => join(postgres.folder, name);
  const certificate = (name, ...more) =>
    runTool("openssl", [
      "req",
      "-x509",
      "-newkey",
      "rsa:2048",
      "-nodes",
      "-subj",
      `/CN=${name}`,
      "-keyout",
      path(`${name}.key`),
      "-out",
      path(`${name}.crt`),
      ...more,
    ]);
  await Promise.all([certificate("ca"), certificate("stranger")]);
  await certificate(
    "server",
    "-CA",
    path("ca.crt"),
    "-CAkey",
    path("ca.key"),
    "-addext",
    "subjectAltName=DNS:localhost",
    "-addext",
    "basicConstraints=CA:false",
  );
  await postgres.start(
    "ssl=on",
    `ssl_cert_file=${path("server.crt")}`,
    `ssl_key_file=${postgres.own(path("server.key"))}`,
  );
  Deno.writeTextFileSync(join(postgres.data, "pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
  await postgres.query("select pg_reload_conf()");

  const cases = [
    ["localhost", "sslmode=require", 0],
    ["localhost", `sslmode=verify-full&sslrootcert=${path("ca.crt")}`, 0],
    ["127.0.0.1", `sslmode=verify-ca&sslrootcert=${path("ca.crt")}`, 0],
    ["127.0.0.1", `sslmode=verify-full&sslrootcert=${path("ca.crt")}`, 1],
    ["localhost", `sslmode=verify-full&sslrootcert=${path("stranger.crt")}`, 1],
    ["localhost", `sslmode=verify-ca&sslrootcert=${path("stranger.crt")}`, 1],
    ["localhost", "sslmode=disable", 1],
  ];
  const results = [];
  for (const [host, options] of cases) {
    const settings = postgres.settings("tls", `${postgres.url.replace("127.0.0.1", host)}?${options}`);
    const { code, stderr } = await cli("status", "--workspace", scratch(), "--settings", settings);
    assert.match(stderr, /^(STORE_UNAVAILABLE|$)/);
    results.push([host, options, code]);
  }
  assert.deepEqual(results, cases);
});
