// What the program says when somebody who works with tasks takes a wrong turn.
import assert from "node:assert/strict";
import { completeMission } from "../../scripts/driver/missions.ts";
import { cli, cliJson, openWorkspace, scratch } from "../support/program.ts";
import { tasksOn } from "../support/tasks.ts";

Deno.test("an agent is led to interrupted work, and past a task that it has done before", async () => {
  const workspace = scratch();
  await using first = await openWorkspace(workspace);
  await using second = await openWorkspace(workspace);
  const tasks = tasksOn(second);
  await tasksOn(first).start({ title: "Half done" });
  assert.doesNotMatch((await tasks.start()).next_action, /half-done/);
  await first.kill();
  assert.match((await tasks.start()).next_action, /"half-done" was interrupted.*take_over/);

  await tasks.start({ title: "Run the tests" });
  await tasks.finish({ summary: "They pass" });
  const finished = { title: "Run the tests", mission_id: "run-the-tests" };
  assert.match((await tasks.start(finished)).next_action, /^Nothing was started.*leave out mission_id/);
  assert.equal((await tasks.start({ title: "Run the tests", mission_id: "again" })).state, "in_progress");

  await tasks.finish({ summary: "s", unverified_reason: "No database" });
  assert.match((await second.call("snapshot", { mission_id: "again" })).next_action, /until a person accepts/);
});

Deno.test("a caller that left out its proof is told so, when its own task is refused to it", async () => {
  const where = ["--workspace", scratch()];
  const task = (args) => cli("call", "task", JSON.stringify(args), ...where);
  const { client_session_id } = JSON.parse((await task({ action: "start", title: "a" })).stdout);
  const finish = { action: "finish", summary: "s" };
  for (const args of [finish, { ...finish, mission_id: "a" }]) {
    assert.match((await task(args)).stderr, /Next: .*client_session_id/);
  }
  assert.equal(JSON.parse((await task({ ...finish, client_session_id })).stdout).state, "done");
});

Deno.test("a person's slips are answered in a person's words", async () => {
  const workspace = scratch();
  const where = ["--workspace", workspace];
  assert.match((await cli("mission")).stderr, /^"mission" needs one of its commands/);
  const mistyped = await cli("mission", "add", "a", "--project", "./no-such-folder", ...where);
  assert.deepEqual([mistyped.code, /is no folder/.test(mistyped.stderr)], [2, true]);
  assert.equal((await cliJson("mission", "add", "a", "--project", "shop", ...where)).project, "shop");
  assert.match((await cli("mission", "show", "b", ...where)).stderr, /mission list/);

  await using session = await openWorkspace(workspace);
  await session.call("onboard", { name: "publisher" });
  await completeMission(session, "staged");
  assert.match((await cli("mission", "reject", "staged", ...where)).stdout, /"staged" is in need of work\./);
  assert.doesNotMatch((await cli("mission", "show", "staged", ...where)).stdout, /anonymous/);
});
