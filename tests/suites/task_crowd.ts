import assert from "node:assert/strict";
import { seededRandom } from "../../scripts/driver/random.ts";
import { sleep } from "../../src/platform/clock.ts";
import { cli, cliJson, eventually, launch, open } from "../support/program.ts";
import { SEED } from "../support/random.ts";
import { tasksOn } from "../support/tasks.ts";

const PROCESSES = 8;
const TASKS = 200;
const STARTING_ROUNDS = 5;
/** A task comes after some of this many before it, so that those it waits for are often still being worked on. */
const REACH = 24;

async function crowdOn(where) {
  const sessions = await Promise.all(Array.from({ length: PROCESSES }, () => open(launch(...where))));
  return {
    workers: sessions.map((session) => tasksOn(session)),
    [Symbol.asyncDispose]: () => Promise.all(sessions.map((session) => session.client.close())),
  };
}

function seededPlan(random) {
  const below = (limit) => Math.floor(random() * limit);
  return Array.from({ length: TASKS }, (_, index) => ({
    title: `t${index}`,
    after: Array.from({ length: index && below(4) }, () => `t${index - 1 - below(Math.min(index, REACH))}`),
    workMs: below(20),
  }));
}

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function taskCrowdSuite(test, newWorkspace) {
  test(`of ${PROCESSES} processes that start at once, each gets a different task`, async () => {
    await using crowd = await crowdOn(newWorkspace());
    const { workers } = crowd;
    for (let round = 0; round < STARTING_ROUNDS; round++) {
      const titles = workers.map((_, index) => `r${round}-${index}`);
      await Promise.all(workers.map((worker, index) => worker.add({ title: titles[index] })));
      const started = await Promise.all(workers.map((worker) => worker.start()));
      assert.deepEqual(started.map(({ mission_id }) => mission_id).sort(), titles);
      await Promise.all(workers.map((worker) => worker.finish({ summary: "Done" })));
    }

    await workers[0].add({ title: "wanted" });
    const claims = await Promise.allSettled(workers.map((worker) => worker.start({ mission_id: "wanted" })));
    const ends = claims.map(({ value, reason }) => value?.state ?? /"code":"(\w+)"/.exec(reason.message)?.[1]);
    assert.deepEqual(ends.sort(), [...Array(PROCESSES - 1).fill("TASK_CLAIMED"), "in_progress"]);
  });

  test(`${PROCESSES} processes do each of ${TASKS} tasks once, and none before what it waits for`, async () => {
    const where = newWorkspace();
    await using crowd = await crowdOn(where);
    await using planner = await open(launch(...where));
    const plan = seededPlan(seededRandom(SEED));
    const add = async (tasks) => {
      for (const { title, after } of tasks) await tasksOn(planner).add({ title, after });
    };
    const [started, handedIn, takers] = [[], new Set(), new Set()];
    async function drain(worker) {
      while (started.length < TASKS) {
        const claim = await eventually(async () => {
          const answer = await worker.start();
          return (answer.mission_id || started.length >= TASKS) && answer;
        });
        if (!claim.mission_id) return;
        const { title, after, workMs } = plan.find(({ title }) => title === claim.mission_id);
        assert.deepEqual(after.filter((id) => !handedIn.has(id)), [], `${title} was started too early`);
        started.push(title);
        takers.add(worker);
        await sleep(workMs);
        handedIn.add(title);
        assert.equal((await worker.finish({ summary: "Done" })).state, "done");
      }
    }
    // The second half is added while the tasks that it waits for are being finished.
    await add(plan.slice(0, TASKS / 2));
    const addingLate = eventually(() => started.length > TASKS / 2 - REACH).then(() => add(plan.slice(TASKS / 2)));
    await Promise.all([addingLate, ...crowd.workers.map(drain)]);
    assert.deepEqual(started.toSorted(), plan.map(({ title }) => title).sort());
    assert(takers.size > PROCESSES / 2, `Only ${takers.size} processes got a task`);

    const lines = (await cli("journal", "export", ...where)).stdout.trim().split("\n").map((line) => JSON.parse(line));
    const eventsOf = (id, kind) =>
      lines.filter((line) => line.kind === "mission" && line.stream_id === id && line.event.kind === kind)
        .map(({ event }) => event);
    for (const { title, after } of plan) {
      const [begins, ends] = [eventsOf(title, "begin"), eventsOf(title, "end")];
      assert.deepEqual([begins.length, ends.map(({ outcome }) => outcome)], [1, ["ok"]], title);
      for (const id of after) assert(eventsOf(id, "end")[0].at <= begins[0].at, `${title} began before ${id} ended`);
    }
    const { counts, total } = await cliJson("status", ...where);
    assert.deepEqual([counts.done, total], [TASKS, 0]);
    assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
  });
}
