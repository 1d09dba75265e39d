import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { writePrivate } from "../../../scripts/driver/site.ts";
import { countedSite, startSession, WORK } from "../../support/accidents.ts";
import { CACHED, NO_REINVOKE, outcome } from "../../support/envelope.ts";
import { createMission, observe, record } from "../../support/missions.ts";
import { reply } from "../../support/peer.ts";
import { assertRefused, cli, cliJson, isWindows, launch, refusal, scratch } from "../../support/program.ts";

const storeOf = ({ folder }) => join(folder, ".packr/journal.db");
const removeState = ({ folder }) => Deno.removeSync(join(folder, ".packr"), { recursive: true });
/** Windows lets no one delete or rename a file that SQLite has open. */
const UNIX = { ignore: isWindows };

async function runAndStop(site, ref) {
  await using session = await site.serve();
  await session.call(WORK, site.operation(ref));
}

const UNDER_A_SERVER = {
  "its folder is removed": removeState,
  "its log is deleted": (site) => Deno.removeSync(`${storeOf(site)}-wal`),
  "it is emptied": (site) => Deno.truncateSync(storeOf(site)),
  "an older copy is moved over it": (site, older) => Deno.renameSync(older, storeOf(site)),
  "an older copy is written into it": (site, older) => Deno.copyFileSync(older, storeOf(site)),
};

Deno.test("a running server refuses operations and writes once its store is gone", UNIX, async (test) => {
  await using site = await countedSite();
  await runAndStop(site, "first");
  const older = Deno.readFileSync(storeOf(site));
  await runAndStop(site, "second");
  const whole = Deno.readFileSync(storeOf(site));
  for (const [name, accident] of Object.entries(UNDER_A_SERVER)) {
    await test.step(name, async () => {
      if (existsSync(join(site.folder, ".packr"))) removeState(site);
      writePrivate(storeOf(site), whole);
      await using session = await site.serve();
      assert.equal(outcome(await session.send(WORK, site.operation("second")))[2], CACHED);
      accident(site, writePrivate(join(scratch(), "older.db"), older));
      for (const ref of ["second", "third"]) {
        assert.deepEqual(outcome(await session.send(WORK, site.operation(ref))), [
          "DENIED",
          "STORE_DAMAGED",
          "UNKNOWN",
        ]);
      }
      await refusal(session, "onboard", { name: "ada" }, "STORE_DAMAGED");
    });
  }
  assert.deepEqual(site.runs(), ["first", "second"]);
});

Deno.test("another program's VACUUM and checkpoint are no accident", async () => {
  await using site = await countedSite();
  await using session = await site.serve();
  await session.call(WORK, site.operation("first"));
  using database = new DatabaseSync(storeOf(site));
  const CHECKPOINT = "pragma wal_checkpoint(truncate)";
  const grow = `create table spare as select zeroblob(500000); drop table spare; ${CHECKPOINT}`;
  for (const [ref, statement] of Object.entries({ grow, vacuum: "vacuum", shrink: CHECKPOINT })) {
    database.exec(statement);
    await session.call(WORK, site.operation(ref));
  }
});

Deno.test("a registered workspace that has lost its store is refused until a person starts afresh", async () => {
  await using site = await countedSite();
  await runAndStop(site, "first");
  assertRefused(await cli("journal", "start-afresh", ...site.where), "STORE_NOT_EMPTY");
  async function assertLost() {
    await using session = await site.serve();
    const { next_action } = await refusal(session, WORK, site.operation("first"), "STORE_DAMAGED");
    assert.match(next_action, /journal restore FILE.*journal start-afresh/);
  }
  Deno.truncateSync(storeOf(site));
  await assertLost();
  removeState(site);
  await assertLost();
  const commands = [["status"], ["journal", "backup", "--out", join(scratch(), "b.db")]];
  const results = await Promise.all([
    startSession(...site.where),
    ...commands.map((args) => cli(...args, ...site.where)),
  ]);
  for (const result of results) assertRefused(result, "STORE_DAMAGED");
  assert.deepEqual(readdirSync(site.folder), []);

  // A store that is made there without the registration does not pass for the old one.
  assert.equal((await startSession("--workspace", site.folder)).code, 0);
  await assertLost();
  assert(existsSync((await cliJson("journal", "start-afresh", ...site.where)).remains_path));
  await runAndStop(site, "second");
  assert.deepEqual(site.runs(), ["first", "second"]);
});

Deno.test("a hook or a reading command creates no workspace", async () => {
  const folder = scratch();
  const [doctor, hook, ...readings] = await Promise.all([
    cliJson("doctor", "--workspace", folder),
    startSession("--workspace", join(folder, "moved")),
    cli("status", "--workspace", folder),
    cli("journal", "verify", "--workspace", folder),
  ]);
  assertRefused(hook, "WORKSPACE_NOT_FOUND");
  for (const { code, stderr } of readings) assert.deepEqual([code, stderr.split(":")[0]], [0, "WORKSPACE_NOT_FOUND"]);
  assertRefused(
    await cli("journal", "backup", "--out", join(folder, "b"), "--workspace", folder),
    "WORKSPACE_NOT_FOUND",
  );
  assert.match(doctor.checks.find(({ name }) => name === "record").advice, /journal restore/);
  assert.deepEqual(readdirSync(folder), []);
});

Deno.test("recording a result is tried again, and the caller gets a result that stays unrecorded", UNIX, async () => {
  await using site = await countedSite();
  await using session = await site.serve();
  const away = `${storeOf(site)}.away`;
  const putBack = () => Deno.renameSync(away, storeOf(site));
  site.plane.behave = (socket) => {
    Deno.renameSync(storeOf(site), away);
    if (site.runs().at(-1) === "brief") setTimeout(putBack, 200);
    reply(socket, { answer: 42 });
  };
  const brief = await session.call(WORK, site.operation("brief"));
  const lasting = await session.call(WORK, site.operation("lasting"));
  assert.deepEqual([brief, lasting].map(({ reconciliation }) => reconciliation.state), [
    "RECORDED",
    "RESULT_NOT_RECORDED",
  ]);
  assert.match(JSON.stringify(lasting.product_result), /"answer":42/);
  assert.match(lasting.reconciliation.note, /deleted or moved.*operations resolve/);
  putBack();
  assert.equal(outcome(await session.send(WORK, site.operation("brief")))[2], CACHED);
  await refusal(session, WORK, site.operation("lasting"), NO_REINVOKE);
});

Deno.test("an export whose reader stalls lets the log be reused, and is of one moment", async () => {
  await using site = await countedSite();
  await using session = await site.serve();
  await createMission(session, "m");
  const large = () => observe("stage", "draft", { evidence: "x".repeat(2000) });
  for (let batch = 0; batch < 15; batch++) await record(session, "m", ...Array.from({ length: 20 }, large));
  const { command, args } = launch("journal", "export", ...site.where);
  const child = spawn(command, args);
  const closed = once(child, "close");
  await once(child.stdout, "readable");

  await session.call(WORK, site.operation("meanwhile"));
  using database = new DatabaseSync(storeOf(site));
  database.prepare("pragma wal_checkpoint(truncate)").get();
  const logBytes = Deno.statSync(`${storeOf(site)}-wal`).size;
  const lines = (await text(child.stdout)).trim().split("\n");
  await closed;
  assert.deepEqual([logBytes, lines.length], [0, 301]);
});
