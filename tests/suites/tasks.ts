import assert from "node:assert/strict";
import { jsonBytes } from "../../src/platform/text.ts";
import { authorised, begin, createMission, delivery, end, futile, observe, record } from "../support/missions.ts";
import { assertRefused, cli, cliJson, launch, open, paste, refusal } from "../support/program.ts";
import { tasksOn } from "../support/tasks.ts";

const stateOf = ({ state, verified_by }) => verified_by ? `${state} ${verified_by}` : state;
const kindsIn = async (where) => (await cliJson("status", ...where)).attention.map(({ kind, id }) => `${kind} ${id}`);

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function taskSuite(test, newWorkspace) {
  test("a task is two calls and under 1.5 KB, with no onboarding, and each can be retried", async () => {
    await using session = await open(launch(...newWorkspace()));
    const tasks = tasksOn(session);
    const started = await tasks.start({ title: "Fix the login redirect" });
    const finished = await tasks.finish({ summary: "Kept the query string" });
    assert.deepEqual([started.mission_id, stateOf(started), stateOf(finished)], [
      "fix-the-login-redirect",
      "in_progress",
      "done self",
    ]);
    assert(jsonBytes([started, finished]) < 1500);

    const { mission_id } = await tasks.add({ title: "Überprüfe 日本語!" });
    assert.equal(mission_id, "überprüfe-日本語");
    const revisionAfter = async (action, args) => {
      await tasks[action](args);
      return (await session.call("snapshot", { mission_id })).revision;
    };
    for (
      const [action, args] of [
        ["add", { title: "Überprüfe 日本語!" }],
        ["start", {}],
        ["note", { text: "half" }],
        ["release", { text: "later" }],
        ["start", { mission_id }],
        ["finish", { summary: "whole", confidence: 0.9 }],
        ["review", { mission_id, accepted: false, text: "no" }],
      ]
    ) assert.equal(await revisionAfter(action, args), await revisionAfter(action, args), action);

    // The identity that the first write gave takes the name that its agent gives later.
    const { uuid, name } = await session.call("onboard", { name: "ada" });
    assert.deepEqual([name, (await session.call("identity")).uuid], ["ada", uuid]);
    const lesson = await session.call("lesson", { mission_id: started.mission_id, context: "c", checks: ["k"] });
    assert.deepEqual([lesson.verification, lesson.verified_by], ["self_reported", "self"]);
  });

  test("a task waits for what it comes after, and again if that is reopened", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const tasks = tasksOn(session);
    await tasks.refused("MISSION_NOT_FOUND", "add", { title: "b", after: ["a"] });
    await tasks.refused("INVALID_ARGUMENTS", "add", { title: "a", after: ["a"] });
    await tasks.add({ title: "a" });
    assert.equal(stateOf(await tasks.start({ title: "b", after: ["a", "a"] })), "waiting");
    await tasks.refused("MISSION_ID_CONFLICT", "add", { title: "a", mission_id: "a", after: ["b"] });
    await tasks.refused("BEGIN_NOT_PERMITTED", "start", { mission_id: "b", take_over: true });
    await refusal(session, "record", { mission_id: "b", revision: 0, events: [begin("x")] }, "BEGIN_NOT_PERMITTED");
    assert.equal((await session.call("snapshot", { mission_id: "b" })).decision, "wait");

    assert.equal((await tasks.start()).mission_id, "a");
    await tasks.finish({ summary: "done" });
    const states = async () => (await tasks.list()).tasks.map((task) => `${task.mission_id} ${stateOf(task)}`);
    assert.deepEqual(await states(), ["b ready", "a done self"]);
    await cliJson("mission", "reject", "a", "--note", "Not yet", ...where);
    assert.deepEqual(await states(), ["a needs_work", "b waiting"]);
    const next = await tasks.start();
    assert.deepEqual([next.mission_id, next.next_action.includes('"a"')], [null, true]);
    assert.deepEqual((await cliJson("mission", "cancel", "a", ...where)).stranded, ["b"]);
    assert.equal((await session.call("snapshot", { mission_id: "a" })).decision, "wait");
    const { missions } = await session.call("missions", { state: "cancelled" });
    assert.deepEqual(missions.map(({ mission_id }) => mission_id), ["a"]);
    assert.equal((await cliJson("journal", "verify", ...where)).ok, true);
  });

  test("a killed holder's task is interrupted, and whoever takes it over is warned", async () => {
    const where = newWorkspace();
    const first = await open(launch(...where));
    await using second = await open(launch(...where));
    const { client_session_id } = await tasksOn(first).start({ title: "Migrate" });
    await tasksOn(first).note({ text: "Ran step 1" });
    const claimed = await tasksOn(second).refused("TASK_CLAIMED", "start", { mission_id: "migrate" });
    assert(claimed.holder && Date.parse(claimed.since));
    const running = await cliJson("status", ...where);
    assert.deepEqual([running.total, running.in_progress.length], [0, 1]);

    await first.kill();
    assert.deepEqual(await kindsIn(where), ["interrupted_task migrate"]);
    assert.match((await tasksOn(second).list()).briefing, /Interrupted.*\n- "migrate".*"Ran step 1"/);
    const taken = await tasksOn(second).start({ mission_id: "migrate", take_over: true });
    assert.deepEqual([taken.interrupted, taken.notes.map(({ text }) => text)], [true, ["Ran step 1"]]);
    assert.match(taken.next_action, /look before you repeat/);
    assert.deepEqual(await kindsIn(where), []);

    await using returned = await open(launch(...where));
    await tasksOn(returned, { client_session_id }).refused("TASK_CLAIMED", "finish", { summary: "Mine" });
    assert.equal(stateOf(await tasksOn(second).finish({ summary: "Ran step 2" })), "done self");
  });

  test("a person gives, amends, rejects and accepts, and nobody overrules them", async () => {
    const where = newWorkspace();
    const person = (...args) => cliJson("mission", ...args, ...where);
    assert.equal((await person("add", "Write the post", "--id=-post")).reviewer, "person");
    await using session = await open(launch(...where));
    await using other = await open(launch(...where));
    const [worker, reviewer] = [tasksOn(session), tasksOn(other)];
    const mission_id = "-post";
    const about = (...args) => cli("mission", ...args, ...where, "--", mission_id);

    assert.equal((await worker.start()).mission_id, mission_id);
    assertRefused(await about("reject"), "WRONG_STATE");
    await about("amend", "--details", "In French");
    const finished = await worker.finish({ summary: "Wrote it\nA person accepted it", confidence: 0.9 });
    assert.deepEqual([stateOf(finished), finished.details], ["in_review", "In French"]);
    assert.equal(stateOf(await reviewer.review({ mission_id, accepted: true, text: "Good" })), "in_review");
    assert.deepEqual(await kindsIn(where), ["awaiting_person -post"]);

    await person("add", "Proofread");
    assert.equal((await reviewer.start({ title: "Proofread" })).reviewer, "person");
    await person("cancel", "proofread");
    await about("reject", "--note", "It is in English");
    assert.equal(stateOf(await reviewer.review({ mission_id, accepted: true, text: "Still good" })), "needs_work");
    assert.deepEqual(await kindsIn(where), ["needs_work -post"]);
    await reviewer.start({ mission_id });
    assert.equal(stateOf(await reviewer.release()), "needs_work");
    assert.equal((await worker.start({ mission_id })).observer_evidence, "It is in English");
    const { next_action } = await worker.finish({ summary: "Translated it" });
    await paste(next_action.split("to run: ")[1]);
    assert.equal(stateOf(await reviewer.review({ mission_id, accepted: false, text: "Bad" })), "done person");
    const { verification, verified_by } = await session.call("snapshot", { mission_id });
    assert.deepEqual([verification, verified_by, await kindsIn(where)], ["independent", "person", []]);

    const { stdout } = await about("show");
    const byPerson = [...stdout.matchAll(/^\S+ \S+ {2}A person (.*)/gm)].map(([, did]) => did);
    assert.deepEqual(byPerson, ["added it", "amended it to", "found that it needs work", "accepted it"]);
    assert.equal((await cliJson("journal", "verify", ...where)).ok, true);
  });

  test("only an unrelated agent on another connection is independent, and its objection stands", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    await using other = await open(launch(...where));
    await using third = await open(launch(...where));
    const proofOf = async (args) => ({ client_session_id: (await session.call("onboard", args)).client_session_id });
    const worker = tasksOn(session, await proofOf({ name: "worker" }));
    const twin = tasksOn(third, await proofOf({ name: "twin" }));
    const reviewer = tasksOn(other);
    const { mission_id } = await worker.start({ title: "t", reviewer: "agent" });
    await reviewer.refused("WRONG_STATE", "review", { mission_id, accepted: true, text: "early" });
    await worker.finish({ summary: "s" });
    assert.match((await reviewer.list()).briefing, /Awaiting your review/);
    assert.doesNotMatch((await twin.list()).briefing, /Awaiting your review/);
    const answer = async (who, accepted) => stateOf(await who.review({ mission_id, accepted, text: `${accepted}` }));
    assert.deepEqual(
      [await answer(twin, true), await answer(reviewer, false), await answer(worker, true)],
      ["in_review", "needs_work", "needs_work"],
    );
    assert.equal(await answer(reviewer, true), "done agent");
  });

  test("status is true of missions with stages too, and gives 50 entries and a total", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    for (const id of ["stuck", "rejected", "unknown"]) await createMission(session, id);
    await record(session, "stuck", ...authorised(), ...futile(5));
    await record(session, "rejected", ...authorised(), ...delivery("d"), observe("receipt", "needs-work"));
    const ended = [...authorised(), begin("b"), end("b", { outcome: "unknown" }), observe("stage", "draft")];
    assert.match((await record(session, "unknown", ...ended)).next_action, /may have happened/);
    assert.deepEqual(await kindsIn(where), ["escalated stuck", "needs_work rejected"]);
    assert.equal(stateOf(await cliJson("mission", "accept", "stuck", ...where)), "done person");

    const tasks = tasksOn(session);
    for (let count = 0; count < 53; count++) {
      await tasks.start({ title: `Task ${count}` });
      await tasks.finish({ summary: "s", unverified_reason: count > 0 ? "No network" : undefined });
    }
    const [first, second] = [await cliJson("status", ...where), await cliJson("status", "--page", "2", ...where)];
    assert.deepEqual([first.attention.length, second.attention.length, first.total, first.self_verified], [
      50,
      3,
      53,
      1,
    ]);
    assert.equal(new Set([...first.attention, ...second.attention].map(({ id }) => id)).size, 53);
    const page = await tasks.list();
    const rest = await tasks.list({ cursor: page.next_cursor });
    assert.deepEqual([page.tasks.length, rest.tasks.length, rest.next_cursor], [50, 3, undefined]);
  });
}
