import assert from "node:assert/strict";
import { join } from "node:path";
import { connect } from "../../scripts/driver/client.ts";
import { seededRandom } from "../../scripts/driver/random.ts";
import { sleep } from "../../src/platform/clock.ts";
import { allEvents, createMission, observe, record } from "../support/missions.ts";
import { launch, openWorkspace, scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";

Deno.test("eight processes on one new workspace lose nothing and never meet a lock", async () => {
  const workspace = join(scratch(), "new");
  const sessions = await Promise.all(Array.from({ length: 8 }, () => connect(launch("--workspace", workspace))));
  const sent = await Promise.all(sessions.map(async (session, writer) => {
    let { revision } = await createMission(session, "shared");
    await createMission(session, `own-${writer}`);
    const ids = [];
    while (ids.length < 10) {
      const event = observe("stage", "draft");
      const { body } = await session.send("record", { mission_id: "shared", revision, events: [event] });
      revision = body.revision ?? body.error.current_revision;
      if (body.error) assert.equal(body.error.code, "STALE_REVISION");
      else ids.push((await record(session, `own-${writer}`, event)).events[0].id);
    }
    return ids;
  }));
  const idsIn = async (mission) => (await allEvents(sessions[0], mission)).map(({ id }) => id);
  assert.deepEqual((await idsIn("shared")).sort(), sent.flat().sort());
  for (const [writer, ids] of sent.entries()) assert.deepEqual(await idsIn(`own-${writer}`), ids);
  await Promise.all(sessions.map(({ client }) => client.close()));
});

Deno.test("after kill -9 at random moments every acknowledged batch is whole, and a resend replays", async () => {
  const [workspace, random, SIZE] = [scratch(), seededRandom(SEED), 20];
  const batchAt = (revision) => ({
    mission_id: "m",
    revision,
    events: Array.from({ length: SIZE }, (_, n) => observe("stage", "draft", { id: `${revision + n}` })),
  });
  let acknowledged = { revision: 0 };
  for (let round = 0; round < 10; round++) {
    const session = await connect(launch("--workspace", workspace));
    const { revision } = await createMission(session, "m");
    assert([0, SIZE].includes(revision - acknowledged.revision), `${revision} after ${acknowledged.revision}`);
    if (acknowledged.events) {
      const again = await session.call("record", batchAt(acknowledged.revision - SIZE));
      assert.deepEqual([again.replayed, again.events], [true, acknowledged.events]);
    }
    const inDoubt = await session.call("record", batchAt(acknowledged.revision));
    assert.equal(inDoubt.replayed, revision > acknowledged.revision);
    acknowledged = inDoubt;
    const killed = sleep(random() * 40).then(() => session.kill());
    await assert.rejects(async () => {
      while (true) acknowledged = await session.call("record", batchAt(acknowledged.revision));
    }, /closed|connected|EPIPE/i);
    await killed;
  }
  await using session = await openWorkspace(workspace);
  const ids = (await allEvents(session, "m")).map(({ id }) => Number(id));
  assert(ids.length >= acknowledged.revision && ids.length % SIZE === 0);
  assert.deepEqual(ids, [...ids.keys()]);
});
