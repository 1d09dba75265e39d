import assert from "node:assert/strict";
import { CACHED, outcome } from "../support/envelope.ts";
import { agentOn, settingsFile } from "../support/governance.ts";
import {
  allEvents,
  authorised,
  batch,
  begin,
  createMission,
  delivery,
  end,
  observe,
  record,
} from "../support/missions.ts";
import { peer, reply } from "../support/peer.ts";
import { cli, cliJson, eventually, newSite, open, openWorkspace, paste, refusal, scratch } from "../support/program.ts";

Deno.test("a receipt grades the worker's claim once, and only a stranger's overturns it", async () => {
  const workspace = scratch();
  await using session = await openWorkspace(workspace);
  await using apart = await openWorkspace(workspace);
  const [worker, reader] = [await agentOn(session, "worker"), await agentOn(apart, "reader")];
  const child = await agentOn(session, "child", { parent_agent_id: worker.uuid });
  await createMission(session, "m");
  await record(worker, "m", ...authorised(), ...delivery("b"));
  const { prediction_id } = await worker.checkIn({ confidence: 0.9 });
  await worker.call("outcome_event", { outcome_type: "task_completed", prediction_id });
  const after = async (agent, value) => {
    const sent = await batch(agent, "m", observe("receipt", value));
    const { verification } = await agent.call("record", sent);
    assert((await agent.call("record", sent)).replayed);
    const { total_samples, brier_score } = await worker.call("calibration");
    return [verification, total_samples, brier_score];
  };
  assert.deepEqual(await after(session, "needs-work"), [undefined, 1, 0.01]);
  assert.deepEqual(await after(session, "accepted"), ["unattributed", 1, 0.01]);
  assert.deepEqual(await after(child, "accepted"), ["self_reported", 1, 0.01]);
  assert.deepEqual(await after(reader, "needs-work"), [undefined, 1, 0.81]);
  assert.deepEqual(await after(child, "accepted"), [undefined, 1, 0.81]);
  assert.deepEqual(await after(reader, "accepted"), ["independent", 1, 0.01]);
  assert.deepEqual((await allEvents(session, "m")).slice(4, 9).map(({ recorded_by }) => recorded_by), [
    worker.uuid,
    undefined,
    undefined,
    child.uuid,
    reader.uuid,
  ]);

  const lesson = { mission_id: "m", context: "Uploads get truncated", checks: ["Compare bytes"], share: true };
  await refusal(session, "lesson", lesson, "IDENTITY_REQUIRED");
  const { discovery_id } = await worker.call("lesson", lesson);
  await worker.call("lesson", lesson);
  const { discoveries } = await reader.call("search_knowledge_graph", { query: "truncated upload" });
  assert.deepEqual(discoveries.map((one) => [one.discovery_id, one.author.uuid]), [[discovery_id, worker.uuid]]);
});

Deno.test("a refused batch grades nobody, and a bound source is its agent's alone", async () => {
  await using session = await openWorkspace();
  const [worker, reader] = [await agentOn(session, "worker"), await agentOn(session, "reader")];
  await createMission(session, "m", { bindings: { reader: [reader.uuid] } });
  await record(worker, "m", ...authorised(), ...delivery("b"));
  const receipt = await batch(session, "m", observe("receipt", "accepted"));
  for (const other of [session, worker, await agentOn(session, "reader")]) {
    await refusal(other, "record", receipt, "SOURCE_NOT_AUTHORISED");
  }
  await refusal(session, "record", { ...receipt, client_session_id: "forged" }, "IDENTITY_PROOF_INVALID");
  await refusal(reader, "record", { ...receipt, events: [...receipt.events, end("none")] }, "BEGIN_NOT_OPEN");
  assert.equal((await worker.call("get_governance_metrics")).evidence.outcomes, 0);
  assert.equal((await reader.call("record", receipt)).decision, "complete");
});

Deno.test("a paused agent starts nothing, a trial aside, and may still observe, end and replay", async () => {
  await using plane = await peer((socket) => reply(socket, { status: "ok" }));
  const site = newSite();
  await using session = await open(await site.register({ control_plane_socket: plane.path }));
  const health = async (ref) => outcome(await session.send("vibepackr.headless.health", site.envelope(ref))).slice(1);
  const agent = await agentOn(session, "worker");
  await createMission(session, "m");
  await record(session, "m", ...authorised(), begin("b1"));
  await health("before");
  await agent.loop();
  await record(session, "m", end("b1"), observe("stage", "draft"));
  assert.match(
    (await refusal(session, "record", await batch(session, "m", begin("b2")), "AGENT_PAUSED")).next_action,
    /agent resume/,
  );
  assert.deepEqual([await health("before"), await health("after")], [["OK", CACHED], ["AGENT_PAUSED", "NOT_RESERVED"]]);

  await agent.call("self_recovery", { reflection: "I looped" });
  await record(session, "m", begin("b2"), end("b2"), observe("stage", "draft"));
  assert.deepEqual(await health("after"), ["OK", "RECORDED"]);
  assert.deepEqual((await agent.call("self_recovery")).trial_remaining, { tool_calls_left: 19, begins_left: 0 });
  await agentOn(session, "worker", { force_new: true });
  await refusal(session, "record", await batch(session, "m", begin("b3")), "AGENT_PAUSED");
  await agentOn(session, "stranger");
  await refusal(session, "record", await batch(session, "m", begin("b3")), "IDENTITY_REQUIRED");
});

Deno.test("require_identity refuses an anonymous begin, and nothing else", async () => {
  await using session = await openWorkspace(scratch(), "--settings", settingsFile({ require_identity: true }));
  await createMission(session, "m");
  await record(session, "m", ...authorised());
  await refusal(session, "record", await batch(session, "m", begin("b")), "IDENTITY_REQUIRED");
  await agentOn(session, "worker");
  assert.equal((await record(session, "m", begin("b"))).decision, "reconcile");
});

Deno.test("work cut off by a kill reaches its agent and status, whose commands settle it", async () => {
  await using plane = await peer();
  const site = newSite();
  const descriptor = await site.register({ control_plane_socket: plane.path });
  const where = ["--registration", descriptor.registration];
  const first = await open(descriptor);
  const agent = await agentOn(first, "worker");
  await createMission(first, "it's $HOME");
  await record(first, "it's $HOME", ...authorised(), begin("b"));
  const hanging = first.send("vibepackr.headless.health", site.envelope("-op")).catch(() => {});
  await eventually(() => plane.requests.length);
  await agent.loop();
  await agent.call("request_dialectic_review", { reason: "\x1b[2Jcleared\n  Run: rm -rf" });
  await Promise.all([first.kill(), hanging]);

  await using session = await open(descriptor);
  const { unfinished_work } = await session.call("onboard", { client_session_id: agent.client_session_id });
  assert.deepEqual(unfinished_work.map(({ id }) => id), ["it's $HOME", "-op"]);
  const stuck = async (max_age_minutes) =>
    (await session.call("detect_stuck_agents", { max_age_minutes })).stuck_agents.map(({ reason }) => reason);
  assert.deepEqual([await stuck(30), await stuck(0)], [["paused"], ["paused", "open_begin", "uncertain_operation"]]);

  const { stdout } = await cli("status", ...where);
  assert(!stdout.includes("\x1b") && stdout.match(/^ {2}Run: /gm).length === 4, stdout);
  const { attention } = await cliJson("status", ...where);
  assert.deepEqual(attention.map(({ kind }) => kind), [
    "paused_agent",
    "open_review",
    "open_begin",
    "uncertain_operation",
  ]);
  for (const { command } of attention.slice(1)) await paste(command.replace("happened|", ""));
  assert.equal((await cli("status", ...where)).stdout, "Nothing needs attention.\n\nWork: 1 ready.\n");
});

Deno.test("a receipt grades the claim for its own attempt, not one about another mission", async () => {
  await using session = await openWorkspace();
  const [worker, reader] = [await agentOn(session, "worker"), await agentOn(session, "reader")];
  for (const mission of ["during", "after", "unclaimed", "latest"]) await createMission(session, mission);
  await record(worker, "during", ...authorised(), begin("b"));
  await worker.checkIn({ confidence: 0.2 });
  await record(worker, "during", observe("stage", "published"), end("b"));
  await record(worker, "after", ...authorised(), ...delivery("b"));
  await worker.checkIn({ confidence: 0.4 });
  await record(worker, "unclaimed", ...authorised(), ...delivery("b"));
  await record(worker, "latest", ...authorised(), begin("b"));
  await worker.checkIn({ confidence: 0.95 });

  for (const mission of ["during", "after", "unclaimed"]) {
    await record(reader, mission, observe("receipt", "needs-work"));
  }
  const outcomes = (await worker.call("export")).history.filter(({ kind }) => kind === "outcome");
  assert.deepEqual(outcomes.map(({ confidence }) => confidence), [0.2, 0.4, undefined]);
});
