import assert from "node:assert/strict";
import { connect } from "../../scripts/driver/client.ts";
import { seededRandom } from "../../scripts/driver/random.ts";
import { sleep } from "../../src/platform/clock.ts";
import { NO_REINVOKE } from "../support/envelope.ts";
import { agentOn } from "../support/governance.ts";
import { createMission, observe } from "../support/missions.ts";
import { peer, reply } from "../support/peer.ts";
import { cli, cliJson, newSite } from "../support/program.ts";
import { SCALE, SEED } from "../support/random.ts";
import { accidentsOf, haveAccidents } from "./accidents.ts";
import { settleTally } from "./tally.ts";

const WRITERS = 4;
const KILLS = 110 * SCALE;
const BATCH = 3;

/** How many events hold the mark of one call, where that is not one. */
const EVENTS = { "record": BATCH, "vibepackr.headless.work_show": 2 };

/** A writer takes one task after another through these steps. */
const TASK_STEPS = [
  (mark) => ({ action: "start", title: mark }),
  (mark) => ({ action: "note", text: mark }),
  (mark) => ({ action: "finish", summary: mark }),
];

function taskStep(writer, stepsTaken, mark) {
  const mission_id = `task-${writer}-${Math.floor(stepsTaken / TASK_STEPS.length)}`;
  return { mission_id, ...TASK_STEPS[stepsTaken % TASK_STEPS.length](mark) };
}

Deno.test(`${KILLS} kills and accidents among ${WRITERS} writers lose nothing acknowledged, and run nothing twice`, async () => {
  await using plane = await peer((socket) => reply(socket, {}));
  const site = newSite();
  const descriptor = await site.register({ control_plane_socket: plane.path });
  const proofs = [];
  {
    await using session = await connect(descriptor);
    await createMission(session, "shared");
    while (proofs.length < WRITERS) proofs.push((await agentOn(session, `writer-${proofs.length}`)).client_session_id);
  }

  const acknowledged = [];
  const where = ["--registration", descriptor.registration];
  let [launches, kills, uncertain, refused, calls] = [0, 0, 0, 0, 0];
  const chance = seededRandom(SEED + WRITERS);
  const accidents = haveAccidents(accidentsOf(site.workspace, where, chance), chance, () => kills >= KILLS);
  const writers = Promise.all(proofs.map(async (client_session_id, writer) => {
    const random = seededRandom(SEED + writer);
    let [revision, taskSteps, inDoubt] = [0, 0, undefined];
    // Each call carries a mark, by which its effect is counted in the journal.
    const nextCall = (mark) =>
      [
        () => ["record", {
          mission_id: "shared",
          revision,
          events: Array.from({ length: BATCH }, () => observe("stage", "draft", { evidence: mark })),
        }],
        () => ["process_agent_update", { response_text: mark, confidence: 0.7, update_id: mark }],
        () => ["vibepackr.headless.work_show", site.envelope(mark, { work_reference: mark })],
        () => ["leave_note", { summary: mark }],
        () => ["task", taskStep(writer, taskSteps++, mark)],
      ][Math.floor(random() * 5)]();
    async function work(session) {
      const mark = inDoubt?.mark ?? `mark-${calls++}-`;
      const [tool, args] = inDoubt?.call ?? nextCall(mark);
      // A note has no key to resend it by.
      inDoubt = tool === "leave_note" ? undefined : { mark, call: [tool, args] };
      const { body } = await session.send(tool, { ...args, client_session_id });
      const isUnrecorded = body.reconciliation?.state === "RESULT_NOT_RECORDED";
      if (isUnrecorded || ["STORE_DAMAGED", "STORE_UNAVAILABLE"].includes(body.error?.code)) return void refused++;
      inDoubt = undefined;
      revision = body.revision ?? body.error?.current_revision ?? revision;
      if (!body.error) acknowledged.push({ tool, mark, args });
      else if (body.error.code === NO_REINVOKE) uncertain++;
      else assert.equal(body.error.code, "STALE_REVISION", body.error.message);
    }
    while (launches++ < KILLS) {
      const session = await connect(descriptor);
      // Mostly once it is warm, and sometimes while it opens the store.
      for (let left = random() < 0.8 ? 8 : 0; left > 0; left--) await work(session);
      const killed = sleep(random() * 60).then(() => session.kill());
      await assert.rejects(async () => {
        while (true) await work(session);
      }, /closed|connected|EPIPE/i);
      await killed;
      kills++;
    }
  }));
  const [accidentCount] = await Promise.all([accidents, writers]);

  assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
  const lines = (await cli("journal", "export", ...where)).stdout.split("\n");
  const stored = Map.groupBy(lines, (line) => /mark-\d+-/.exec(line)?.[0]);
  const eventsOf = (mark) => stored.get(mark)?.length ?? 0;
  const run = plane.requests.map(({ params }) => params.work_reference);
  settleTally({
    kills,
    acknowledged: acknowledged.length,
    lost: acknowledged.filter(({ tool, mark }) => eventsOf(mark) < (EVENTS[tool] ?? 1)),
    operations: run.length,
    runTwice: [...Map.groupBy(run, (mark) => mark).values()].filter((runs) => runs.length > 1),
  });
  for (const { tool, mark } of acknowledged) assert.equal(eventsOf(mark), EVENTS[tool] ?? 1, `${tool} ${mark}`);
  for (const [mark, events] of stored) {
    const { kind, stream_id } = JSON.parse(events[0] || "{}");
    if (mark && kind === "mission" && stream_id === "shared") assert.equal(events.length, BATCH, mark);
  }
  assert.equal(new Set(acknowledged.map(({ tool }) => tool)).size, 5);
  const finished = acknowledged.filter(({ args }) => args.action === "finish");
  assert(finished.length > 0);
  await using session = await connect(descriptor);
  for (const { args: { mission_id } } of finished) {
    assert.equal((await session.call("snapshot", { mission_id })).decision, "complete", mission_id);
  }
  console.log(`${acknowledged.length} acknowledged writes, ${finished.length} tasks finished`);
  console.log(`${run.length} operations run, ${uncertain} left uncertain`);
  console.log(`${accidentCount} accidents, ${refused} calls refused or unrecorded because of them`);
});
