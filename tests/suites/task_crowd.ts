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

/** `late` is what a task's first worker finds that it must wait for. With none there, it only gives the task back. */
function seededPlan(random) {
  const below = (limit) => Math.floor(random() * limit);
  const earlier = (index, most) =>
    Array.from({ length: index && below(most + 1) }, () => `t${index - 1 - below(Math.min(index, REACH))}`);
  return Array.from({ length: TASKS }, (_, index) => ({
    title: `t${index}`,
    after: earlier(index, 2),
    priority: below(5),
    late: below(4) === 0 ? earlier(index, 2) : undefined,
    workMs: below(20),
  }));
}

/**
 * No task that was ready for the whole of a `start` call, and ahead in the queue, may have been passed over. `calls` has
 * each task's calls, with the ticks of one counter at which each was sent and answered.
 */
function assertQueueOrder(plan, calls) {
  const callsOf = (id, action) => calls.get(id).filter((call) => call.action === action);
  const stays = plan.flatMap(({ title, priority, after, late = [] }) => {
    return callsOf(title, "start").map((start, index) => {
      const [queued] = callsOf(title, index === 0 ? "add" : "release");
      const awaited = (queued.action === "add" ? after : [...after, ...late]).map((id) => callsOf(id, "finish")[0]);
      return {
        title,
        priority,
        queued,
        start,
        readyAt: Math.max(...[queued, ...awaited].map((call) => call.answered)),
      };
    });
  });
  let compared = 0;
  for (const taken of stays) {
    for (const left of stays) {
      if (left.readyAt > taken.start.sent || left.start.sent < taken.start.answered) continue;
      compared++;
      const isAhead = left.priority < taken.priority ||
        (left.priority === taken.priority && left.queued.answered < taken.queued.sent);
      assert(!isAhead, `${taken.title} was handed out before ${left.title}`);
    }
  }
  assert(compared > TASKS, `Only ${compared} pairs were in the queue together`);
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

  test(`${PROCESSES} processes do each of ${TASKS} tasks once, in the order of the queue and none too early`, async () => {
    const where = newWorkspace();
    await using crowd = await crowdOn(where);
    await using planner = await open(launch(...where));
    const plan = seededPlan(seededRandom(SEED));
    const calls = new Map(plan.map(({ title }) => [title, []]));
    let tick = 0;
    async function timed(tasks, action, args) {
      const sent = ++tick;
      const answer = await tasks[action](args);
      // The store keeps whole milliseconds, so a call that follows this one must not share its time.
      if (action !== "start") await sleep(2);
      calls.get(answer.mission_id)?.push({ action, sent, answered: ++tick });
      return answer;
    }
    const add = async (tasks) => {
      for (const { title, after, priority } of tasks) await timed(tasksOn(planner), "add", { title, after, priority });
    };
    const [started, released, handedIn, takers] = [[], new Set(), new Set(), new Set()];
    async function drain(worker) {
      while (started.length < TASKS) {
        const claim = await eventually(async () => {
          const answer = await timed(worker, "start");
          return (answer.mission_id || started.length >= TASKS) && answer;
        });
        if (!claim.mission_id) return;
        const { title, after, late, workMs } = plan.find(({ title }) => title === claim.mission_id);
        const awaited = released.has(title) ? [...after, ...late] : after;
        assert.deepEqual(awaited.filter((id) => !handedIn.has(id)), [], `${title} was started too early`);
        if (late && !released.has(title)) {
          released.add(title);
          await timed(worker, "release", { after: late });
          continue;
        }
        started.push(title);
        takers.add(worker);
        await sleep(workMs);
        handedIn.add(title);
        assert.equal((await timed(worker, "finish", { summary: "Done" })).state, "done");
      }
    }
    // The second half is added while the tasks that it waits for are being finished.
    await add(plan.slice(0, TASKS / 2));
    const addingLate = eventually(() => started.length > TASKS / 2 - REACH).then(() => add(plan.slice(TASKS / 2)));
    await Promise.all([addingLate, ...crowd.workers.map(drain)]);
    assert.deepEqual(started.toSorted(), plan.map(({ title }) => title).sort());
    assert(takers.size > PROCESSES / 2, `Only ${takers.size} processes got a task`);
    assertQueueOrder(plan, calls);

    const lines = (await cli("journal", "export", ...where)).stdout.trim().split("\n").map((line) => JSON.parse(line));
    const eventsOf = (id, kind) =>
      lines.filter((line) => line.kind === "mission" && line.stream_id === id && line.event.kind === kind)
        .map(({ event }) => event);
    for (const { title, after, late } of plan) {
      const [begins, ends] = [eventsOf(title, "begin"), eventsOf(title, "end")];
      assert.deepEqual(ends.map(({ outcome }) => outcome), late ? ["unknown", "ok"] : ["ok"], title);
      assert.equal(begins.length, ends.length, title);
      for (const id of [...after, ...late ?? []]) {
        assert(eventsOf(id, "end").at(-1).at <= begins.at(-1).at, `${title} began before ${id} ended`);
      }
    }
    const { counts, total } = await cliJson("status", ...where);
    assert.deepEqual([counts.done, total], [TASKS, 0]);
    assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
  });
}
