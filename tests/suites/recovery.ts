import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { agentOn, THESIS } from "../support/governance.ts";
import { assertRefused, cli, cliJson, launch, open, paste, refusal } from "../support/program.ts";

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function recoverySuite(test, newWorkspace) {
  test("two clients in two processes complete a review", async () => {
    const where = newWorkspace();
    await using first = await open(launch(...where));
    await using second = await open(launch(...where));
    const worker = await agentOn(first, "worker");
    const child = await agentOn(first, "child", { parent_agent_id: worker.uuid });
    await worker.loop();
    const request = await worker.call("request_dialectic_review", { issue_description: "The server was down" });
    assert.deepEqual([request.phase, request.reviewer_available], ["thesis", false]);
    assert.match(request.next_action, /No reviewer.*agent resume/);
    const session_id = await worker.review();
    assert.equal(session_id, request.session_id);

    const reviewer = await agentOn(second, "reviewer");
    const { open_reviews: [found] } = await reviewer.call("detect_stuck_agents");
    const { open_review } = (await reviewer.call("agent", { action: "get", agent_id: found.agent_id })).agent;
    assert.deepEqual([open_review.thesis, open_review.evidence.verdict], [THESIS, "pause"]);

    const antithesis = { session_id, reasoning: "It repeated a call" };
    const [weak, paused] = [await agentOn(first, "reviewer"), await agentOn(first, "paused")];
    await paused.loop();
    for (const unfit of [worker, child, weak, paused]) {
      await refusal(unfit, "submit_antithesis", antithesis, "REVIEWER_NOT_ELIGIBLE");
    }
    await refusal(worker, "submit_synthesis", { session_id, agrees: true }, "REVIEW_PHASE_MISMATCH");
    await reviewer.call("submit_antithesis", antithesis);

    const agree = (agent, proposed_conditions) =>
      agent.call("submit_synthesis", { session_id, agrees: true, proposed_conditions });
    await refusal(child, "submit_synthesis", { session_id, agrees: true }, "REVIEWER_NOT_ELIGIBLE");
    assert(!(await agree(worker)).converged && !(await agree(worker)).converged);
    assert(!(await agree(reviewer, ["Ask first", "Test first"])).converged);
    const { phase, resolution } = await agree(worker, ["test first", "Ask  first"]);
    assert.deepEqual([phase, resolution.conditions], ["resolved", ["Ask first", "Test first"]]);
    const { verdict, guidance } = await worker.checkIn();
    assert.deepEqual([verdict, /Ask first; Test first/.test(guidance)], ["proceed", true]);
  });

  test("five rounds hand a review to the operator, whose printed command works", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const [worker, reviewer] = [await agentOn(session, "worker"), await agentOn(session, "reviewer")];
    const { operator_command } = await worker.loop();
    const session_id = await worker.review();
    await reviewer.call("submit_antithesis", { session_id, reasoning: "No" });
    const phases = [];
    while (phases.length < 5) {
      phases.push((await reviewer.call("submit_synthesis", { session_id, agrees: false })).phase);
    }
    assert.deepEqual(phases.slice(3), ["synthesis", "escalated"]);
    assert.equal((await worker.call("request_dialectic_review", { reason: "Again" })).phase, "escalated");

    assert.match(await paste(operator_command), /^Resumed "worker"/);
    assert.deepEqual([await worker.standing(), (await worker.call("detect_stuck_agents")).open_reviews], [
      "proceed",
      [],
    ]);
    assertRefused(await cli("agent", "resume", worker.uuid, ...where), "AGENT_NOT_PAUSED");
  });

  test("a lone agent earns one trial, and recovers on good evidence", async () => {
    await using session = await open(launch(...newWorkspace()));
    const agent = await agentOn(session, "lone");
    for (let claims = 0; claims < 8; claims++) {
      const { prediction_id } = await agent.checkIn();
      await agent.call("outcome_event", { outcome_type: "task_failed", prediction_id });
    }
    const recover = (args) => agent.call("self_recovery", args);
    const blocked = await recover();
    assert.deepEqual([blocked.verdict, blocked.recovered, blocked.trial, blocked.blockers.length], [
      "pause",
      false,
      false,
      2,
    ]);
    assert((await recover({ reflection: "I never ran the tests" })).trial);
    await agent.checkIn({ recent_tool_results: Array(20).fill({ tool: "bash", is_bad: true }) });
    assert(!(await recover({ reflection: "Once more" })).trial);
    for (let passes = 0; passes < 3; passes++) await agent.call("outcome_event", { outcome_type: "test_passed" });
    const checked = await recover({ action: "check" });
    assert.deepEqual([checked.verdict, checked.blockers], ["pause", []]);
    assert((await recover()).recovered);
    assert.equal((await agent.checkIn()).verdict, "proceed");
  });

  test("a resume needs a person: a one-time code, or a yes to the host's question", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const agent = await agentOn(session, "worker");
    const resume = { target_agent_id: agent.uuid, reason: "Fixed" };
    await agent.loop();
    await refusal(agent, "operator_resume_agent", resume, "OPERATOR_APPROVAL_REQUIRED");
    const { operator_code } = await cliJson("operator", "grant", "worker", ...where);
    await refusal(agent, "operator_resume_agent", { ...resume, operator_code: "guess" }, "OPERATOR_APPROVAL_REQUIRED");
    assert.equal((await agent.call("operator_resume_agent", { ...resume, operator_code })).previous_status, "paused");
    await agent.loop();
    await refusal(agent, "operator_resume_agent", { ...resume, operator_code }, "OPERATOR_APPROVAL_REQUIRED");

    const answers = [{ action: "decline" }, { action: "accept", content: { approve: false } }, {
      action: "accept",
      content: { approve: true },
    }];
    const client = new Client({ name: "host", version: "1" }, { capabilities: { elicitation: {} } });
    client.setRequestHandler(ElicitRequestSchema, () => answers.shift());
    await using asking = await open(launch(...where), client);
    while (answers.length > 1) await refusal(asking, "operator_resume_agent", resume, "OPERATOR_APPROVAL_REQUIRED");
    await asking.call("operator_resume_agent", resume);
    await agent.loop("reject");
  });

  test("no earlier review, archiving or namesake sheds a pause, and a resume reaches its heirs", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const [worker, reviewer] = [await agentOn(session, "worker"), await agentOn(session, "reviewer")];
    await agentOn(session, "worker", { parent_agent_id: worker.uuid });
    const session_id = await worker.review();
    await reviewer.call("submit_antithesis", { session_id, reasoning: "All is well so far" });
    await reviewer.call("submit_synthesis", { session_id, agrees: true });
    await worker.loop();
    await worker.call("submit_synthesis", { session_id, agrees: true });
    await worker.call("agent", { action: "archive" });
    assert.equal((await agentOn(session, "worker")).verdict, "pause");

    const heir = await agentOn(session, "heir", { parent_agent_id: worker.uuid });
    await cliJson("agent", "resume", "worker", ...where);
    assert.equal(await heir.standing(), "proceed");
    await heir.loop();
    await cliJson("agent", "resume", "heir", ...where);
    await heir.loop("reject");
  });

  test("a pause has one trial, however many children ask for it", async () => {
    await using session = await open(launch(...newWorkspace()));
    const childOf = (parent) => agentOn(session, "child", { parent_agent_id: parent.uuid, force_new: true });
    const earnsTrial = async (agent) => (await agent.call("self_recovery", { reflection: "I looped" })).trial;
    const [first, second] = [await agentOn(session, "first"), await agentOn(session, "second")];
    await Promise.all([first.loop(), second.loop()]);

    const heirs = [await childOf(first), await childOf(first), await childOf(first)];
    const trials = await Promise.all(heirs.map(earnsTrial));
    assert.deepEqual(trials.toSorted(), [false, false, true]);
    const grandchild = await childOf(heirs[trials.indexOf(true)]);
    assert.deepEqual([await earnsTrial(first), await earnsTrial(grandchild)], [false, false]);

    const early = await childOf(second);
    assert(await earnsTrial(second));
    assert.deepEqual([await earnsTrial(early), await earnsTrial(await childOf(second))], [false, false]);
  });

  test("resuming by name, while the agent works, never calls the store damaged", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const agent = await agentOn(session, "worker");
    await agent.loop();
    let resuming = true;
    const working = (async () => {
      while (resuming) await agent.checkIn();
    })();
    const tries = await Promise.all(Array.from({ length: 4 }, () => cli("agent", "resume", "worker", ...where)));
    resuming = false;
    await working;
    const refusals = tries.filter(({ code }) => code !== 0).map(({ stderr }) => stderr.split(":")[0]);
    assert.equal(refusals.length, 3);
    for (const code of refusals) assert.match(code, /^AGENT_NOT_(FOUND|PAUSED)$/);
    assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
  });

  test("a yes to the host's question lifts only the pause that it was asked about", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const agent = await agentOn(session, "worker");
    await agent.loop();
    const client = new Client({ name: "host", version: "1" }, { capabilities: { elicitation: {} } });
    client.setRequestHandler(ElicitRequestSchema, async () => {
      await cliJson("agent", "resume", "worker", ...where);
      await agent.loop();
      return { action: "accept", content: { approve: true } };
    });
    await using asking = await open(launch(...where), client);
    const resume = { target_agent_id: agent.uuid, reason: "Fixed" };
    await refusal(asking, "operator_resume_agent", resume, "OPERATOR_APPROVAL_REQUIRED");
    assert.equal(await agent.standing(), "pause");
  });
}
