import assert from "node:assert/strict";
import { join } from "node:path";
import { agentOn } from "../support/governance.ts";
import { authorised, batch, createMission, futile, observe, record } from "../support/missions.ts";
import { assertRefused, cli, cliJson, launch, open, paste, refusal, scratch } from "../support/program.ts";

const givers = ({ authority }) => authority.map(({ fact, value, given_by }) => [fact, value, given_by]);

Deno.test("mission show says when the worker gave itself its authority, and when another did", async () => {
  const where = ["--workspace", scratch()];
  await using one = await open(launch("serve", ...where));
  await using other = await open(launch("serve", ...where));
  const [worker, owner] = [await agentOn(one, "worker"), await agentOn(other, "owner")];
  await createMission(worker, "m");
  await record(owner, "m", observe("requested", "published"));
  await record(worker, "m", observe("stage", "draft"), observe("budget", 9000));
  assert.deepEqual(givers(await cliJson("mission", "show", "m", ...where)), [
    ["requested", "published", "agent"],
    ["budget", 9000, "self"],
  ]);
  const { stdout } = await cli("mission", "show", "m", ...where);
  assert.match(stdout, /Requested +published, given by another agent\nBudget +9000, which the worker gave itself/);
  assert.match(stdout, /"worker" set its budget to 9000, on the worker's own authority/);

  // Whoever then does some of the work has authorised itself.
  await record(owner, "m", ...futile(1));
  assert.equal((await cliJson("mission", "show", "m", ...where)).authority[0].given_by, "self");
});

Deno.test("what a person requests does not go stale, and only a person changes it", async () => {
  const where = ["--workspace", scratch()];
  await using session = await open(launch("serve", ...where));
  const worker = await agentOn(session, "worker");
  const request = (...args) => cliJson("mission", "request", "m", ...args, ...where);
  const snapshot = (more) => session.call("snapshot", { mission_id: "m", ...more });
  const takeChoice = async (does) => {
    const { path } = await cliJson("report", "--out", join(scratch(), "report.html"), ...where);
    const [, line] = new RegExp(`"does":"${does}","posix":("(?:\\\\.|[^"])*")`).exec(Deno.readTextFileSync(path));
    await paste(JSON.parse(line));
  };
  await createMission(worker, "m");
  await record(worker, "m", ...authorised(), observe("budget", 0));
  await takeChoice("Raise its budget to 300 s");
  assert.equal((await snapshot()).decision, "act");

  await request("draft", "--budget", "500");
  const held = await snapshot();
  assert.deepEqual([held.decision, held.budget.limit, held.suggested_events], ["wait", 500, []]);
  assert.match(held.next_action, /mission request/);
  for (const event of [observe("requested", "published"), observe("budget", 501)]) {
    await refusal(worker, "record", await batch(worker, "m", event), "SOURCE_NOT_AUTHORISED");
  }

  assert.deepEqual([(await request("published")).changed, (await request("published")).changed], [true, false]);
  await record(worker, "m", ...futile(5));
  assert.equal((await record(worker, "m", observe("requested", "published"))).decision, "escalate");
  await takeChoice("Allow more attempts");
  assert.equal((await snapshot()).decision, "act");
  assert.deepEqual(givers(await cliJson("mission", "show", "m", ...where)), [
    ["budget", 500, "person"],
    ["requested", "published", "person"],
  ]);

  await createMission(worker, "brief", { freshness_seconds: 0.001 });
  await cliJson("mission", "request", "brief", "published", ...where);
  await record(worker, "brief", observe("stage", "draft"));
  await new Promise((resolve) => setTimeout(resolve, 5));
  assert.equal((await snapshot({ mission_id: "brief" })).needs.fact, "stage");

  assertRefused(await cli("mission", "request", "m", "absent", ...where), "INVALID_ARGUMENTS");
  assert.equal((await cli("mission", "request", "m", "draft", "--budget", "1h", ...where)).code, 2);
  await worker.call("task", { action: "add", title: "A task", mission_id: "t" });
  assertRefused(await cli("mission", "request", "t", "done", ...where), "WRONG_STATE");
});
