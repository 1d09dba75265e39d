import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { writePrivate } from "../../scripts/driver/site.ts";
import { CACHED } from "../support/envelope.ts";
import { agentOn } from "../support/governance.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { reply } from "../support/peer.ts";
import { assertRefused, cli, eventually, isWindows, scratch } from "../support/program.ts";
import { SimulatedSession, throughProgram } from "../support/simulated_host.ts";

async function walruses(workspace) {
  await using session = await workspace.serve();
  const found = await (await agentOn(session, "reader")).call("search_knowledge_graph", { query: "walrus" });
  return JSON.stringify(found).match(/Walrus \w+/g);
}

/**
 * `newWorkspace` gives a counted workspace that also has `sql`, to change its store, `lose`, to remove it, and
 * `swapFor`, to put a backup in its place behind the workspace's back.
 */
export function backupSuite(test, newWorkspace) {
  test("after an older backup is restored, no later operation runs again", async () => {
    await using workspace = await newWorkspace();
    const { plane } = workspace;
    await workspace.work("early");
    let backup;
    {
      await using session = await workspace.serve();
      plane.behave = () => {};
      const underWay = workspace.operate(session, "during");
      await eventually(() => plane.requests.length === 2);
      backup = await workspace.write("backup");
      plane.behave = (socket) => reply(socket, { fine: true });
      plane.behave(plane.sockets[1]);
      await underWay;
    }
    await workspace.work("late");
    const checkpoint = await workspace.write("checkpoint");

    const { carried, unreadable, all_listed, kept_path } = await workspace.journalJson("restore", backup);
    assert.deepEqual([carried, unreadable, all_listed], [["during", "late"], [], true]);
    assert.deepEqual(await walruses(workspace), ["Walrus early"]);
    {
      await using session = await workspace.serve();
      for (const ref of ["early", "during", "late"]) {
        assert.equal((await workspace.operate(session, ref)).body.reconciliation.state, CACHED);
      }
    }
    assert.equal(plane.requests.length, 3);
    assert.equal((await cli("report", "--out", join(scratch(), "report.html"), ...workspace.at)).code, 0);
    assertRefused(await workspace.journal("verify", "--against", checkpoint), "CHECKPOINT_MISMATCH");

    await workspace.journalJson("restore", kept_path);
    await workspace.journalJson("verify", "--against", checkpoint);

    await workspace.lose();
    const { code, stderr } = await workspace.journal("restore", backup);
    assert.equal(code, 0, stderr);
    assert.match(stderr, /no earlier record.*could run again/);
    assert.deepEqual(await walruses(workspace), ["Walrus early"]);
    await workspace.work("after the warning");
  });

  test("an older copy in the store's place runs nothing, until the newer is back or a person accepts it", async () => {
    await using workspace = await newWorkspace();
    const codeOf = async (ref) => {
      await using session = await workspace.serve();
      const { body } = await workspace.operate(session, ref);
      return body.error?.code ?? body.reconciliation.state;
    };
    await workspace.work("early");
    const older = await workspace.write("backup");
    await workspace.work("middle", "late");
    const newer = await workspace.write("backup");

    await workspace.swapFor(older);
    for (const ref of ["middle", "late", "new"]) assert.equal(await codeOf(ref), "STORE_DAMAGED");
    assert.equal(await codeOf("early"), CACHED);
    assert.deepEqual(await walruses(workspace), ["Walrus early"]);
    const doctor = await cli("doctor", ...workspace.at);
    assert.equal(doctor.code, 1);
    assert.match(doctor.stderr, /lacks the operation "late"[^]*journal restore FILE[^]*journal start-afresh/);
    // This has nothing to carry over and nothing to warn of, so it must not lift the refusal.
    await workspace.journalJson("restore", older);
    assert.equal(await codeOf("late"), "STORE_DAMAGED");

    await workspace.swapFor(newer);
    assert.equal(await codeOf("late"), CACHED);
    assertRefused(await workspace.journal("start-afresh"), "STORE_NOT_EMPTY");
    await workspace.work("new");
    assert.equal(workspace.plane.requests.length, 4);

    await workspace.swapFor(older);
    assert.match((await workspace.journal("start-afresh")).stdout, /^The record is kept as it is\./);
    assert.equal(await codeOf("early"), CACHED);
    await workspace.work("after");
    assert.equal(workspace.plane.requests.length, 5);
  });

  test("a checkpoint holds no text, passes later events, and fails a cut tail and a removed stream", async () => {
    await using workspace = await newWorkspace();
    await workspace.work("first", "second");
    const checkpoint = await workspace.write("checkpoint");
    // The name is made of hexadecimal digits, so a digest can hold it by chance.
    assert.doesNotMatch(Deno.readTextFileSync(checkpoint), /first|second|\bada\b|Walrus/);
    await workspace.work("third");
    const asWindowsSavesIt = Buffer.from(`\ufeff${Deno.readTextFileSync(checkpoint).replace("\n", "\r\n")}`, "utf16le");
    await workspace.journalJson("verify", "--against", writePrivate(`${checkpoint}.txt`, asWindowsSavesIt));
    const cutShort = writePrivate(`${checkpoint}.cut`, Deno.readFileSync(checkpoint).slice(0, -20));
    assertRefused(await workspace.journal("verify", "--against", cutShort), "CHECKPOINT_INVALID");

    await workspace.sql(`delete from events where stream_id = 'first' or stream_id = 'second' and position = 1;
      delete from streams where id = 'first';
      update streams set length = 1, digest = (select digest from events where stream_id = 'second') where id = 'second'`);
    await workspace.journalJson("rebuild");
    const result = await workspace.journal("verify", "--against", checkpoint);
    assertRefused(result, "CHECKPOINT_MISMATCH");
    assert.match(result.stderr, /a stream of 2 events is gone[^]*"second", position 1: the stream ends here/);
  });

  test("verify names what is wrong in each table, and rebuild mends what is derived", async () => {
    await using workspace = await newWorkspace();
    await workspace.work("a", "b", "c", "d");
    const before = await walruses(workspace);
    await workspace.sql(`update streams set attention = 'uncertain' where id = 'a';
      delete from notes where number = 1; update notes set status = 'archived' where number = 2;
      ${workspace.misindexThirdNote}`);
    const result = await workspace.journal("verify");
    assertRefused(result, "STORE_DAMAGED");
    for (const line of [/"a", .*stored state/, /is not listed/, /wrong type, status/, /wrong words for note "/]) {
      assert.match(result.stderr, line);
    }
    assert.equal((await workspace.journalJson("rebuild")).ok, true);
    assert.deepEqual(await walruses(workspace), before);

    await workspace.sql("update sessions set token_key = 'short'; update aliases set agent_id = 'nobody'");
    const out = join(scratch(), "backup.db");
    const backup = await workspace.journal("backup", "--out", out);
    assertRefused(backup, "STORE_DAMAGED");
    assert.match(backup.stderr, /sessions: .*malformed[^]*aliases: .*"nobody"/);
    assert.throws(() => Deno.statSync(out), Deno.errors.NotFound);
  });

  test("a restore says that it undoes a redaction, and a renamed operation still runs once", async () => {
    await using workspace = await newWorkspace();
    await workspace.work("early");
    const backup = await workspace.write("backup");
    await workspace.work("late-hunter2hunter2");
    const checkpoint = await workspace.write("checkpoint");
    await workspace.journalJson("redact", "--text-file", writePrivate(join(scratch(), "leak"), "hunter2hunter2"));
    await workspace.journalJson("verify", "--against", checkpoint);
    const state = join(workspace.site.workspace, ".packr");
    for (const { name } of Deno.readDirSync(state).filter(({ isFile }) => isFile)) {
      assert.doesNotMatch(Deno.readTextFileSync(join(state, name)), /hunter2/, name);
    }
    assert.match((await workspace.journal("restore", backup)).stderr, /redactions that the backup lacks \(1\)/);
    await using session = await workspace.serve();
    await workspace.operate(session, "late-hunter2hunter2");
    assert.equal(workspace.plane.requests.length, 2);
  });

  test("an operation that two redactions renamed runs once, after a restore from before either", async () => {
    await using workspace = await newWorkspace();
    const ref = "late-hunter2hunter2-swordfish99";
    await workspace.work("early");
    const backups = [await workspace.write("backup")];
    await workspace.work(ref);
    for (const text of ["hunter2hunter2", "swordfish99"]) {
      backups.push(await workspace.write("backup"));
      await workspace.journalJson("redact", "--text-file", writePrivate(join(scratch(), "leak"), text));
    }
    for (const backup of backups) {
      await workspace.journalJson("restore", backup);
      await using session = await workspace.serve();
      await workspace.operate(session, ref);
      assert.equal(workspace.plane.requests.length, 2, backup);
    }
  });

  if (isWindows) return;

  test("after a backup from before a guarded run is restored, that run is still denied, and another runs", async () => {
    await using workspace = await newWorkspace();
    await using project = await guardedProject();
    const session = new SimulatedSession("claude-code", project.root, throughProgram(workspace.at));
    await session.start();
    const backup = await workspace.write("backup");
    await session.shell("./deploy.sh prod");
    await session.before(session.shellCall("./migrate.sh up"));

    assert.equal((await workspace.journalJson("restore", backup)).carried.length, 2);
    assert.match((await session.shell("./deploy.sh prod")).denial, /^OPERATION_ALREADY_RAN/);
    assert.match((await session.shell("./migrate.sh other")).denial, /^RECONCILIATION_REQUIRED_NO_REINVOKE/);
    // The backup lacks the key to the first call's words, and without that every call would count as the same.
    assert.equal((await session.shell("./deploy.sh staging")).denial, undefined);
    assert.match((await session.shell("sh deploy.sh 'prod' --force")).denial, /^OPERATION_ALREADY_RAN/);
    assert.deepEqual(project.runs(), ["deploy prod", "deploy staging"]);
  });

  test("with an older copy in the store's place, a guarded run is denied, and other commands go on", async () => {
    await using workspace = await newWorkspace();
    await using project = await guardedProject();
    const session = new SimulatedSession("claude-code", project.root, throughProgram(workspace.at));
    await session.start();
    await session.shell("./migrate.sh up");
    const backup = await workspace.write("backup");
    await session.shell("./deploy.sh prod");

    await workspace.swapFor(backup);
    assert.match((await session.shell("./deploy.sh prod")).denial, /^STORE_DAMAGED.*"once:deploy:.*start-afresh/s);
    assert.equal((await session.shell("./deploy.sh --dry-run")).denial, undefined);
    await workspace.journalJson("start-afresh");
    assert.match((await session.shell("./migrate.sh up")).denial, /^OPERATION_ALREADY_RAN/);
    assert.equal((await session.shell("./deploy.sh staging")).denial, undefined);
    assert.deepEqual(project.runs(), ["migrate up", "deploy prod", "deploy --dry-run", "deploy staging"]);
  });
}
