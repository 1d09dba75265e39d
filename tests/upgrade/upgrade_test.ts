import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { runToEnd } from "../../scripts/driver/command.ts";
import { Postgres } from "../../scripts/driver/postgres.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { backupDirectoryOf, databasePathOf } from "../../src/config/state_directory.ts";
import { FORMAT_VERSION } from "../../src/store/migrations.ts";
import { agentOn } from "../support/governance.ts";
import { allEvents, authorised, batch, createMission, observe, record } from "../support/missions.ts";
import { peer, reply } from "../support/peer.ts";
import { assertRefused, cli, cliJson, eventually, launch, newSite, open, scratch } from "../support/program.ts";
import { SCALE, SEED } from "../support/random.ts";
import { buildReleased } from "./released.ts";

/** The last release that stored format 2. */
const released = await buildReleased("730e405");
const test = (name, fn) => Deno.test({ name, fn, ignore: !released });

const SEARCH = { query: "timeouts 数据" };
const STOP = '{"hook_event_name":"Stop","session_id":"host"}';

/** Each event's digest, in order, as one release or the other exports them. */
async function digests(run, where) {
  const { code, stdout, stderr } = await run("journal", "export", ...where);
  assert.equal(code, 0, stderr);
  return stdout.trim().split("\n").map((line) => JSON.parse(line).digest);
}

function onlyBackup(workspace) {
  const names = readdirSync(backupDirectoryOf(workspace));
  assert.match(names.join(), /^format-2-\d+\.db$/);
  return join(backupDirectoryOf(workspace), names[0]);
}

/** Goes back to a backup by hand, and has the released program verify it. Returns where it is. */
async function restoredForReleased(backup) {
  const workspace = scratch();
  writePrivate(databasePathOf(workspace), Deno.readFileSync(backup));
  const { code, stderr } = await released.cli("journal", "verify", "--workspace", workspace);
  assert.equal(code, 0, stderr);
  return ["--workspace", workspace];
}

/** Leaves an agent, a mission and a note. Returns the agent. */
async function fill(session) {
  const agent = await agentOn(session, "ada");
  await agent.checkIn();
  await createMission(session, "m");
  await record(session, "m", ...authorised());
  await agent.call("leave_note", { summary: "Naïve 数据 timeouts, and more timeouts" });
  return agent;
}

async function opensWhole(settings) {
  await using plane = await peer((socket) => reply(socket, { status: "ok" }));
  const [before, after] = [newSite(released.program), newSite()];
  const changes = { workspace_root: before.workspace, control_plane_socket: plane.path, settings };
  const [old, current] = await Promise.all([before.register(changes), after.register(changes)]);
  const [oldWhere, where] = [old, current].map(({ registration }) => ["--registration", registration]);
  await using oldSession = await open(old);
  const { client_session_id, uuid } = await fill(oldSession);
  await oldSession.call("vibepackr.headless.health", before.envelope("once"));
  const written = await digests(released.cli, oldWhere);

  assert.deepEqual(await digests(cli, where), written);
  assert((await cliJson("journal", "verify", ...where)).ok);
  await using session = await open(current);
  assert.equal((await session.call("identity", { client_session_id })).uuid, uuid);
  assert.equal((await session.call("search_knowledge_graph", SEARCH)).discoveries.length, 1);
  await session.call("vibepackr.headless.health", after.envelope("once"));
  assert.equal(plane.requests.length, 1);
  assert.equal((await record(session, "m", observe("stage", "draft"))).revision, 3);
  assertRefused(await runToEnd(released.launch("hook", "--host", "codex", ...oldWhere), STOP), "STORE_TOO_NEW");

  const restored = await restoredForReleased(onlyBackup(before.workspace));
  assert.deepEqual(await digests(released.cli, restored), written);
  await using back = await open(released.launch(...restored));
  assert.equal((await back.call("identity", { client_session_id })).uuid, uuid);
  assert.equal((await back.call("search_knowledge_graph", SEARCH)).discoveries.length, 1);
  assert((await cliJson("journal", "verify", ...restored)).ok);
}

/** Released servers write until they are refused, while two of this release race to migrate. */
async function losesNothing(workspace, ...more) {
  const where = ["--workspace", workspace, ...more];
  const sessions = await Promise.all([0, 1].map(() => open(released.launch(...where))));
  const acknowledged = [];
  const writing = Promise.all(sessions.map(async (session, index) => {
    await using _closing = session;
    const mission_id = `m${index}`;
    await createMission(session, mission_id);
    for (let revision = 0;; revision++) {
      const event = observe("stage", "draft");
      const { body } = await session.send("record", { mission_id, revision, events: [event] });
      if (body.error) return body.error.code;
      acknowledged.push(event.id);
    }
  }));
  await eventually(() => acknowledged.length > 20);
  await Promise.all([cliJson("journal", "verify", ...where), cliJson("journal", "verify", ...where)]);
  assert.deepEqual(await writing, ["STORE_TOO_NEW", "STORE_TOO_NEW"]);

  await using session = await open(launch(...where));
  const stored = [...await allEvents(session, "m0"), ...await allEvents(session, "m1")];
  assert.deepEqual(stored.map(({ id }) => id).sort(), acknowledged.sort());
  assert.deepEqual(
    await digests(released.cli, await restoredForReleased(onlyBackup(workspace))),
    await digests(cli, where),
  );
}

function start({ command, args }) {
  const child = spawn(command, args, { stdio: "ignore" });
  return { kill: () => child.kill("SIGKILL"), ended: once(child, "close") };
}

/** Waits without yielding, because a migration is over sooner than a timer fires. Returns when it came true. */
function spinUntil(check) {
  const deadline = performance.now() + 30_000;
  while (!check()) assert(performance.now() < deadline, `never happened: ${check}`);
  return performance.now();
}

test("upgrading SQLite", async (t) => {
  await t.step("the released program's workspace opens whole, and it reads the backup", () => opensWhole(undefined));
  await t.step("writes during the migration are kept or refused", () => losesNothing(scratch()));

  await t.step("a kill during the migration leaves a store that opens", async () => {
    const original = scratch();
    {
      await using session = await open(released.launch("--workspace", original));
      await fill(session);
    }
    const written = await digests(released.cli, ["--workspace", original]);
    const startMigration = () => {
      const workspace = scratch();
      cpSync(original, workspace, { recursive: true });
      Deno.chmodSync(dirname(databasePathOf(workspace)), 0o700);
      const child = start(launch("status", "--workspace", workspace));
      const backups = backupDirectoryOf(workspace);
      return { ...child, workspace, backups, began: spinUntil(() => existsSync(backups)) };
    };
    const whole = startMigration();
    const duration = spinUntil(() => /format-2-/.test(readdirSync(whole.backups).join())) - whole.began;
    await whole.ended;

    const kills = 8 * SCALE;
    const left = [];
    for (let index = 0; index < kills; index++) {
      const { workspace, backups, began, kill, ended } = startMigration();
      spinUntil(() => performance.now() >= began + duration * index / (kills - 1));
      kill();
      await ended;
      left.push(readdirSync(backups).join());
      assert.deepEqual(await digests(cli, ["--workspace", workspace]), written);
      const [backup, ...others] = readdirSync(backups);
      assert.deepEqual(others, []);
      using copy = new DatabaseSync(join(backups, backup));
      const found = copy.prepare(
        "select max(version) as format, (select count(*) from events) as events from migrations",
      );
      assert.deepEqual({ ...found.get() }, { format: 2, events: written.length });
    }
    assert(left.some((names) => !names.includes("format-2-")), "no kill came before the migration's end");
  });

  await t.step("a backup that cannot be made stops the migration", async () => {
    const where = ["--workspace", scratch()];
    await released.cli("status", ...where);
    writePrivate(backupDirectoryOf(where[1]), "a file, where the folder should be");
    assertRefused(await cli("status", ...where), "STORE_UNAVAILABLE");
    assert.equal((await released.cli("status", ...where)).code, 0);
  });
});

/** Passes connections on to the server, and calls `sent` after each piece that it has passed on from the client. */
async function relayTo(postgres, sent) {
  const url = new URL(`${postgres.url}?sslmode=disable`);
  const port = Number(url.port);
  const relay = createServer((client) => {
    const server = connect(port, "127.0.0.1").setNoDelay().on("error", () => {});
    client.setNoDelay().on("error", () => {}).on("close", () => server.end());
    client.on("data", (bytes) => {
      server.write(bytes);
      sent(bytes, () => server.unpipe(client).resume());
    });
    server.pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  url.port = relay.address().port;
  return { url: url.href, [Symbol.asyncDispose]: () => new Promise((resolve) => relay.close(resolve)) };
}

test("upgrading PostgreSQL", async (t) => {
  await using postgres = await (await Postgres.create()).start();
  const schemaOf = async (id) =>
    (await postgres.query(`select nspname from pg_namespace where nspname like 'packr_${id}_%'`))[0].nspname;
  const formatOf = async (id) =>
    (await postgres.query(`select max(version) from ${await schemaOf(id)}.migrations`))[0].max;

  await t.step("the released program's workspace opens whole, and it reads the backup", async () => {
    await opensWhole(JSON.parse(Deno.readTextFileSync(postgres.settings("whole"))));
  });
  await t.step("writes during the migration are kept or refused", async () => {
    await losesNothing(scratch(), "--settings", postgres.settings("busy"));
  });

  await t.step(
    "a write that has checked the format and touched nothing else commits before the migration",
    async () => {
      const where = ["--workspace", scratch(), "--settings", postgres.settings("held")];
      await using old = await open(released.launch(...where));
      await createMission(old, "m");
      const waiting = async () => (await postgres.query("select from pg_locks where not granted")).length;
      const holder = await postgres.connect();
      await holder.query("select pg_advisory_lock(hashtextextended($1, 0))", [`${await schemaOf("held")}\nmission\nm`]);
      const write = old.send("record", await batch(old, "m", observe("stage", "draft")));
      await eventually(waiting);
      let migrated = false;
      const migration = digests(cli, where).finally(() => migrated = true);
      await eventually(async () => migrated || await waiting() === 2);
      await holder.end();
      // On a slow machine the write times out first, and meets the new format when it tries again.
      const events = (await write).body.error?.code === "STORE_TOO_NEW" ? 1 : 2;
      assert.equal((await migration).length, events);
      assert.equal((await digests(released.cli, await restoredForReleased(onlyBackup(where[1])))).length, events);
    },
  );

  await t.step("a kill after any statement leaves one format or the other", async () => {
    const workspace = scratch();
    const where = ["--workspace", workspace, "--settings", postgres.settings("killed")];
    {
      await using session = await open(released.launch(...where));
      await fill(session);
    }
    const written = await digests(released.cli, where);
    let child, statementsLeft, hasLock, sentCommit;
    await using relay = await relayTo(postgres, (bytes, withholdAnswer) => {
      hasLock ||= bytes.includes("lock table");
      sentCommit ||= hasLock && bytes.includes("commit\0");
      if (!hasLock || (statementsLeft-- > 0 && !sentCommit)) return;
      withholdAnswer();
      child.kill();
    });
    const stride = Math.ceil(5 / SCALE);
    for (let statements = SEED % stride; !sentCommit; statements += stride) {
      assert.equal(await formatOf("killed"), 2);
      [statementsLeft, hasLock] = [statements, false];
      child = start(launch("status", "--workspace", workspace, "--settings", postgres.settings("killed", relay.url)));
      assert.deepEqual(await child.ended, [null, "SIGKILL"]);
    }
    await eventually(async () => await formatOf("killed") === FORMAT_VERSION);
    assert.deepEqual(await digests(cli, where), written);
    assert.deepEqual(readdirSync(backupDirectoryOf(workspace)), ["format-2.db"]);
    const restored = await restoredForReleased(join(backupDirectoryOf(workspace), "format-2.db"));
    assert.deepEqual(await digests(released.cli, restored), written);
  });

  await t.step("init backs the record up without migrating it", async () => {
    const home = join(scratch(), "home");
    assert.equal((await released.cli("init", home, "--settings", postgres.settings("init"))).code, 0);
    const registration = join(home, "setup-1", "registration.json");
    await using old = await open(JSON.parse(Deno.readTextFileSync(join(home, "setup-1", "mcp-server.json"))));
    await fill(old);
    const { backup_path } = await cliJson("init", home, "--from", registration);
    assert.equal(await formatOf("init"), 2);
    assert.deepEqual(
      await digests(released.cli, await restoredForReleased(backup_path)),
      await digests(cli, ["--installation", home]),
    );
  });
});
