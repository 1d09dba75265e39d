import assert from "node:assert/strict";
import { personPauseSuite } from "../suites/person_pause.ts";
import { recoverySuite } from "../suites/recovery.ts";
import { agentOn, settingsFile } from "../support/governance.ts";
import { assertRefused, cli, openWorkspace, refusal, scratch } from "../support/program.ts";

recoverySuite(Deno.test, () => ["--workspace", scratch()]);
personPauseSuite(Deno.test, () => ["--workspace", scratch()]);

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
