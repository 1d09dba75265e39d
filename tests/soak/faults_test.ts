import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { runTool } from "../../scripts/project.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { loadMission, missionStreams } from "../../src/domain/missions/journal.ts";
import { sleep } from "../../src/platform/clock.ts";
import { appendEvents } from "../../src/store/streams.ts";
import { agentOn } from "../support/governance.ts";
import { allEvents, batch, createMission, observe, record } from "../support/missions.ts";
import { eventually, launch, open, openWorkspace, refusal, scratch } from "../support/program.ts";
import { toolCall, wire } from "../support/wire.ts";

const NAMESPACE = ["--user", "--map-root-user", "--mount"];
const canMount = await runTool("unshare", [...NAMESPACE, "mount", "-t", "tmpfs", "disk", scratch()]).then(
  () => true,
  () => false,
);

/** A server whose workspace is a small disk of its own, and a way to remount that disk. */
async function onOwnDisk() {
  const workspace = scratch();
  const { command, args } = launch("--workspace", workspace);
  const script = 'mount -t tmpfs -o size=1m disk "$0" && exec "$@"';
  const session = await open({
    command: "unshare",
    args: [...NAMESPACE, "sh", "-c", script, workspace, command, ...args],
  });
  const enter = ["--target", `${session.pid}`, "--user", "--mount", "--preserve-credentials"];
  const remount = (option) =>
    runTool("nsenter", [...enter, "mount", "--options-mode=ignore", "-o", `remount,${option}`, workspace]);
  return Object.assign(session, { remount });
}

Deno.test(
  "a full disk is STORE_FULL, and the refused batch goes in once there is room",
  { ignore: !canMount },
  async () => {
    await using session = await onOwnDisk();
    await createMission(session, "m");
    let [sent, result] = [];
    do {
      sent = await batch(session, "m", observe("stage", "draft", { evidence: "x".repeat(2000) }));
      result = await session.send("record", sent);
    } while (!result.isError);
    assert.equal(result.body.error.code, "STORE_FULL");
    assert.equal((await session.call("snapshot", { mission_id: "m" })).revision, sent.revision);
    await session.remount("size=16m");
    await session.call("record", sent);
    assert.equal((await allEvents(session, "m")).length, sent.revision + 1);
  },
);

Deno.test("a read-only folder is a coded error until it is writable again", { ignore: !canMount }, async () => {
  await using session = await onOwnDisk();
  await session.remount("ro");
  await refusal(session, "onboard", { name: "ada" }, "STORE_UNAVAILABLE");
  await session.remount("rw");
  assert((await session.call("onboard", { name: "ada" })).is_new);
});

Deno.test("a damaged, missing or newer store is refused untouched, and service resumes when it is put right", async () => {
  const workspace = scratch();
  const path = join(workspace, ".packr/journal.db");
  {
    await using session = await openWorkspace(workspace);
    await createMission(session, "m");
  }
  const whole = Deno.readFileSync(path);
  for (const damaged of [whole.slice().fill(0xff, 0, 100), whole.slice().fill(0xff, 8192)]) {
    Deno.writeFileSync(path, damaged);
    await using session = await openWorkspace(workspace);
    await refusal(session, "snapshot", { mission_id: "m" }, "STORE_DAMAGED");
    assert.deepEqual(Deno.readFileSync(path), damaged);
  }
  Deno.removeSync(path);
  await using session = await openWorkspace(workspace);
  await refusal(session, "missions", {}, "STORE_DAMAGED");
  Deno.writeFileSync(path, whole, { mode: 0o600 });
  const sent = await batch(session, "m", observe("stage", "draft"));

  // A later release migrates the store while this server is still running.
  using database = new DatabaseSync(path);
  database.exec("insert into migrations values (999)");
  await refusal(session, "record", sent, "STORE_TOO_NEW");
  database.exec("delete from migrations where version = 999");
  assert.equal((await session.call("record", sent)).replayed, false);
});

Deno.test("after the clock is set back, a mission can be read, and written once time has caught up", async () => {
  const workspace = scratch();
  await using session = await openWorkspace(workspace);
  await createMission(session, "m");
  const stampAhead = (seconds) =>
    withWorkspace({ workspace }, ({ store }) =>
      store.write(async (tx) => {
        const at = await tx.now() + seconds;
        await appendEvents(tx, missionStreams, await loadMission(tx, "m"), [
          observe("stage", "draft", { at, observed_at: at, batch: "" }),
        ]);
      }));
  await stampAhead(3);
  await eventually(async () =>
    !(await session.send("record", await batch(session, "m", observe("stage", "draft")))).isError
  );
  await stampAhead(3600);
  await refusal(session, "record", await batch(session, "m", observe("stage", "draft")), "CLOCK_REGRESSION");
  assert.equal((await allEvents(session, "m")).length, 3);
  await createMission(await agentOn(session, "ada"), "other");
  assert.equal((await record(session, "other", observe("stage", "draft"))).revision, 1);
});

Deno.test("a client that floods and does not read is held back, and loses no answer", async () => {
  const CALLS = 4000;
  await using server = wire(launch("--workspace", scratch()));
  await server.handshake();
  await server.ask(toolCall("first", "onboard", { name: "flood" }));
  server.child.stdout.pause();
  for (let id = 0; id < CALLS; id++) {
    server.write(toolCall(id, "process_agent_update", { response_text: "x".repeat(500) }) + "\n");
  }
  const unsent = () => server.child.stdin.writableLength;
  let before;
  while (before !== unsent()) {
    before = unsent();
    await sleep(1500);
  }
  assert(unsent() > 0, "the server took the whole flood");

  server.child.stdout.resume();
  const answered = new Set();
  while (answered.size < CALLS) answered.add((await server.next()).id);
  const { result } = await server.ask(toolCall("last", "get_governance_metrics", {}));
  assert.equal(result.structuredContent.evidence.check_ins, CALLS);
});
