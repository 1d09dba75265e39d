import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { agentOn, settingsFile, THESIS } from "../support/governance.ts";
import {
  assertRefused,
  cli,
  cliJson,
  launch,
  open,
  openWorkspace,
  paste,
  refusal,
  scratch,
} from "../support/program.ts";

Deno.test("two clients in two processes complete a review", async () => {
  const workspace = scratch();
  await using first = await openWorkspace(workspace);
  await using second = await openWorkspace(workspace);
  const worker = await agentOn(first, "worker");
  const child = await agentOn(first, "child", { parent_agent_id: worker.uuid });
  await worker.loop();
  const request = await worker.call("request_dialectic_review", { issue_description: "The server was down" });
  assert.deepEqual([request.phase, request.reviewer_available], ["thesis", false]);
  assert.match(request.next_action, /No reviewer.*operator resume/);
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

Deno.test("five rounds hand a review to the operator, whose printed command works", async () => {
  const workspace = scratch();
  await using session = await openWorkspace(workspace);
  const [worker, reviewer] = [await agentOn(session, "worker"), await agentOn(session, "reviewer")];
  const { operator_command } = await worker.loop();
  const session_id = await worker.review();
  await reviewer.call("submit_antithesis", { session_id, reasoning: "No" });
  const phases = [];
  while (phases.length < 5) phases.push((await reviewer.call("submit_synthesis", { session_id, agrees: false })).phase);
  assert.deepEqual(phases.slice(3), ["synthesis", "escalated"]);
  assert.equal((await worker.call("request_dialectic_review", { reason: "Again" })).phase, "escalated");

  assert.match(await paste(operator_command), /^Resumed "worker"/);
  assert.deepEqual([await worker.standing(), (await worker.call("detect_stuck_agents")).open_reviews], ["proceed", []]);
  assertRefused(await cli("operator", "resume", worker.uuid, "--workspace", workspace), "AGENT_NOT_PAUSED");
});

Deno.test("a lone agent earns one trial, and recovers on good evidence", async () => {
  await using session = await openWorkspace();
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

Deno.test("a resume needs a person: a one-time code, or a yes to the host's question", async () => {
  const workspace = scratch();
  await using session = await openWorkspace(workspace);
  const agent = await agentOn(session, "worker");
  const resume = { target_agent_id: agent.uuid, reason: "Fixed" };
  await agent.loop();
  await refusal(agent, "operator_resume_agent", resume, "OPERATOR_APPROVAL_REQUIRED");
  const { operator_code } = await cliJson("operator", "grant", "worker", "--workspace", workspace);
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
  await using asking = await open(launch("--workspace", workspace), client);
  while (answers.length > 1) await refusal(asking, "operator_resume_agent", resume, "OPERATOR_APPROVAL_REQUIRED");
  await asking.call("operator_resume_agent", resume);
  await agent.loop("reject");
});

Deno.test("a retry counts once, a prediction is graded once, and the policy is the administrator's", async () => {
  await using session = await openWorkspace(scratch(), "--settings", settingsFile({ policy: { loop_pause: 50 } }));
  const [agent, other] = [await agentOn(session, "ada"), await agentOn(session, "bob")];
  const { prediction_id } = await agent.checkIn({ update_id: "1", confidence: 0.8 });
  assert.equal((await agent.checkIn({ update_id: "1", confidence: 0.8 })).prediction_id, prediction_id);
  await refusal(agent, "process_agent_update", { response_text: "Other", update_id: "1" }, "EVENT_ID_CONFLICT");
  const outcome = { outcome_type: "task_completed", prediction_id };
  await refusal(other, "outcome_event", outcome, "PREDICTION_NOT_FOUND");
  assert.equal(
    (await agent.call("outcome_event", outcome)).outcome_id,
    (await agent.call("outcome_event", outcome)).outcome_id,
  );
  await refusal(agent, "outcome_event", { ...outcome, outcome_type: "task_failed" }, "PREDICTION_ALREADY_GRADED");
  await refusal(agent, "calibration", { action: "update", confidence: 0.6 }, "INVALID_ARGUMENTS");
  const { total_samples, brier_score } = await agent.call("calibration", {
    action: "update",
    confidence: 0.6,
    actual_correct: false,
  });
  assert.deepEqual([total_samples, brier_score], [2, 0.2]);
  assert.equal((await agent.call("get_governance_metrics")).evidence.check_ins, 1);
  await agent.loop("guide");
  assertRefused(
    await cli("--workspace", scratch(), "--settings", settingsFile({ policy: { loop_guide: 9 } })),
    "SETTINGS_INVALID",
  );
});

Deno.test("no earlier review, archiving or namesake sheds a pause, and a resume reaches its heirs", async () => {
  const workspace = scratch();
  await using session = await openWorkspace(workspace);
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
  await cliJson("operator", "resume", "worker", "--workspace", workspace);
  assert.equal(await heir.standing(), "proceed");
  await heir.loop();
  await cliJson("operator", "resume", "heir", "--workspace", workspace);
  await heir.loop("reject");
});
