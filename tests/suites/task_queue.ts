import assert from "node:assert/strict";
import { assertRefused, cli, cliJson, launch, open, paste } from "../support/program.ts";
import { tasksOn } from "../support/tasks.ts";

const CYCLE_ROUNDS = 15;

const listed = async (tasks) => (await tasks.list()).tasks.map(({ mission_id, state }) => `${mission_id} ${state}`);

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function taskQueueSuite(test, newWorkspace) {
  test("tasks are handed out by priority and then age, and a released one goes behind its equals", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const tasks = tasksOn(session);
    for (const [title, priority] of [["late", 4], ["one"], ["two"], ["urgent", 0]]) {
      await tasks.add({ title, priority });
    }
    await tasks.refused("INVALID_ARGUMENTS", "add", { title: "x", priority: 5 });
    assert.match((await tasks.add({ title: "one", priority: 0 })).next_action, /keeps its priority of 2/);
    assert.equal((await cliJson("mission", "add", "soon", "--priority", "3", ...where)).priority, 3);
    assert.equal((await cliJson("mission", "amend", "soon", "--priority", "1", ...where)).priority, 1);
    const { tasks: entries, briefing } = await tasks.list();
    assert.deepEqual(entries.map(({ priority }) => priority), [0, 1, 2, 2, 4]);
    assert.match(briefing, /"urgent"; priority 0/);
    assert.match((await cli("mission", "list", ...where)).stdout, /PRIORITY.*\nurgent +ready +0 /);

    const order = [];
    for (const action of ["finish", "finish", "release", "finish", "finish", "finish"]) {
      order.push((await tasks.start()).mission_id);
      await tasks[action](action === "finish" ? { summary: "s" } : {});
    }
    assert.deepEqual(order, ["urgent", "soon", "one", "two", "one", "late"]);
    assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
  });

  test("a task can be made to wait later, but not for an unknown one or in a cycle", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const tasks = tasksOn(session);
    await tasks.add({ title: "two" });
    await tasks.start({ title: "one", after: [] });
    await tasks.add({ title: "three", after: ["one"] });
    await tasks.add({ title: "four", after: ["three"] });
    await tasks.refused("MISSION_NOT_FOUND", "release", { after: ["nothing"] });
    for (const id of ["one", "four"]) await tasks.refused("INVALID_ARGUMENTS", "release", { after: ["two", id] });
    for (const _try of [1, 2]) assert.equal((await tasks.release({ after: ["two"] })).state, "waiting");
    assertRefused(await cli("mission", "amend", "two", "--after", "four", ...where), "INVALID_ARGUMENTS");
    assert.deepEqual((await cliJson("mission", "amend", "four", "--after", "two", ...where)).after, ["two"]);
    assert.equal((await tasks.add({ title: "four", after: ["three"] })).mission_id, "four");
    await tasks.start();
    await tasks.finish({ summary: "s" });
    assert.deepEqual(await listed(tasks), ["four ready", "one ready", "three waiting", "two done"]);

    // A repair waits too, and is a repair again afterwards.
    await tasks.review({ mission_id: "two", accepted: false, text: "No" });
    await tasks.add({ title: "five" });
    await tasks.start({ mission_id: "two" });
    assert.equal((await tasks.release({ after: ["five"] })).state, "waiting");
    assert.equal((await tasks.start()).mission_id, "five");
    await tasks.finish({ summary: "s" });
    assert.deepEqual((await tasks.list({ state: "needs_work" })).tasks.map(({ mission_id }) => mission_id), ["two"]);
    assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
    await cliJson("journal", "rebuild", ...where);
    assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
  });

  test("of two processes that each add half of a cycle at once, one is refused", async () => {
    const where = newWorkspace();
    await using first = await open(launch(...where));
    await using second = await open(launch(...where));
    const workers = [tasksOn(first), tasksOn(second)];
    for (let round = 0; round < CYCLE_ROUNDS; round++) {
      // Each goes through a third task, so that the two calls name no task in common.
      for (const [side, worker] of workers.entries()) {
        await worker.start({ title: `r${round}-${side}` });
        await worker.add({ title: `r${round}-${side}-next`, after: [`r${round}-${side}`] });
      }
      const ends = await Promise.allSettled(
        workers.map((worker, side) =>
          worker.release({ mission_id: `r${round}-${side}`, after: [`r${round}-${1 - side}-next`] })
        ),
      );
      const outcomes = ends.map(({ value, reason }) => value?.state ?? /cycle/.exec(reason.message)?.[0]);
      assert.deepEqual(outcomes.sort(), ["cycle", "waiting"]);
    }
  });

  test("a task behind a cancelled one needs a person until they amend or cancel it", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const tasks = tasksOn(session);
    for (const [title, ...after] of [["gone"], ["-x"], ["a", "gone"], ["b", "gone", "-x"], ["c", "gone"]]) {
      await tasks.add({ title, mission_id: title, after });
    }
    await cliJson("mission", "cancel", "gone", ...where);
    const { attention, total } = await cliJson("status", ...where);
    assert.deepEqual([total, ...attention.map(({ kind, id }) => `${kind} ${id}`)], [
      3,
      ...["a", "b", "c"].map((id) => `stranded_task ${id}`),
    ]);
    assert.match((await tasks.refused("BEGIN_NOT_PERMITTED", "start", { mission_id: "a" })).next_action, /cancelled/);
    for (const { command } of attention.slice(0, 2)) await paste(command);
    await cliJson("mission", "cancel", "c", ...where);
    assert.equal((await cliJson("status", ...where)).total, 0);
    assert.deepEqual((await listed(tasks)).slice(0, 3), ["-x ready", "a ready", "b waiting"]);
  });

  test("a finished title can be added again, and a retry of that adds nothing", async () => {
    await using session = await open(launch(...newWorkspace()));
    const tasks = tasksOn(session);
    const ids = new Set();
    for (const action of ["start", "add", "start"]) {
      const { mission_id } = await tasks[action]({ title: "Update the lock file" });
      assert.equal((await tasks[action]({ title: "Update the lock file" })).mission_id, mission_id);
      await tasks.start({ mission_id });
      await tasks.finish({ summary: "s" });
      ids.add(mission_id);
    }
    assert.deepEqual([ids.size, (await listed(tasks)).length], [3, 3]);
  });

  test("the repair of what a person rejected goes back to a person", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    await using other = await open(launch(...where));
    const [worker, reviewer] = [tasksOn(session), tasksOn(other)];
    const { mission_id } = await worker.start({ title: "t" });
    await worker.finish({ summary: "first" });
    await cliJson("mission", "reject", mission_id, ...where);
    for (const accepted of [false, true]) {
      await worker.start({ mission_id });
      assert.match((await worker.finish({ summary: `${accepted}` })).next_action, /until a person accepts/);
      const { state } = await reviewer.review({ mission_id, accepted, text: "Seen" });
      assert.equal(state, accepted ? "in_review" : "needs_work");
    }
    assert.equal((await cliJson("status", ...where)).attention[0].kind, "awaiting_person");
    assert.equal((await cliJson("mission", "accept", mission_id, ...where)).verified_by, "person");
  });
}
