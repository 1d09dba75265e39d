import assert from "node:assert/strict";
import { agentOn } from "../support/governance.ts";
import { assertRefused, cli, cliJson, launch, open, paste, refusal } from "../support/program.ts";
import { hookOf } from "./hooks.ts";

const standings = (...agents) => Promise.all(agents.map((agent) => agent.standing()));

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function personPauseSuite(test, newWorkspace) {
  test("a person's pause covers the children, and nothing that an agent can do lifts it", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const [worker, other] = [await agentOn(session, "worker"), await agentOn(session, "other")];
    const child = await agentOn(session, "child", { parent_agent_id: worker.uuid });
    const grandchild = await agentOn(session, "grandchild", { parent_agent_id: child.uuid });
    const looper = await agentOn(session, "looper", { parent_agent_id: worker.uuid });
    await looper.loop();
    // A trial, a code and a review that is one move from its end are all in hand when the person steps in.
    assert((await looper.call("self_recovery", { reflection: "I repeated myself" })).trial);
    const { operator_code } = await cliJson("operator", "grant", "looper", ...where);
    const session_id = await looper.review();
    await other.call("submit_antithesis", { session_id, reasoning: "It repeated a call" });
    await looper.call("submit_synthesis", { session_id, agrees: true });

    const paused = await cliJson("agent", "pause", worker.uuid.slice(0, 7), "--reason", "Wait for me", ...where);
    assert.deepEqual(paused.children.toSorted(), [child.uuid, grandchild.uuid, looper.uuid].sort());
    const late = await agentOn(session, "late", { parent_agent_id: grandchild.uuid });
    await refusal(other, "submit_synthesis", { session_id, agrees: true }, "REVIEW_PHASE_MISMATCH");
    for (const agent of [worker, child, grandchild, looper, late]) {
      for (let i = 0; i < 3; i++) await agent.call("outcome_event", { outcome_type: "task_completed" });
      const { recovered, trial, reasons, next_action } = await agent.call("self_recovery", { reflection: "Better" });
      assert.deepEqual([recovered, trial, reasons[0]], [false, false, 'Paused by a person: "Wait for me".']);
      assert.doesNotMatch(next_action, /self_recovery|review/);
      await refusal(agent, "request_dialectic_review", { reason: "Let me" }, "OPERATOR_APPROVAL_REQUIRED");
      const resume = { target_agent_id: agent.uuid, reason: "Let it", operator_code };
      await refusal(other, "operator_resume_agent", resume, "OPERATOR_APPROVAL_REQUIRED");
    }
    assertRefused(await cli("operator", "grant", "worker", ...where), "OPERATOR_APPROVAL_REQUIRED");
    assert.match((await cli("agent", "list", ...where)).stdout, /^\w{8} +late +paused by a person +pause /m);

    assert.match(await paste(paused.operator_command), /^Resumed "worker".*\nIts child "looper".* stands\.\s*$/);
    const after = await standings(worker, child, grandchild, late, other, looper);
    assert.deepEqual(after, ["proceed", "proceed", "proceed", "proceed", "proceed", "pause"]);
  });

  test("a child that a person paused stays so when its parent recovers, and the pause earns no reject", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    const parent = await agentOn(session, "parent");
    for (let i = 0; i < 2; i++) {
      await cliJson("agent", "pause", "parent", ...where);
      await cliJson("agent", "resume", "parent", ...where);
    }
    await parent.loop("pause");
    const child = await agentOn(session, "child", { parent_agent_id: parent.uuid });
    await cliJson("agent", "pause", "child", ...where);
    for (let i = 0; i < 3; i++) await parent.call("outcome_event", { outcome_type: "task_completed" });
    assert((await parent.call("self_recovery")).recovered);
    assert.deepEqual(await standings(parent, child), ["proceed", "pause"]);
  });

  test("an agent in a host hears of a person's pause after its next call", async () => {
    const where = newWorkspace();
    const hook = hookOf("claude-code", where, []);
    await hook("SessionStart");
    await cliJson("agent", "pause", "claude-code -session", "--reason", "Wrong branch", ...where);
    const answer = await hook("PostToolUse", { tool_name: "Read", tool_input: {}, tool_response: "text" });
    assert.match(answer.hookSpecificOutput.additionalContext, /Wrong branch.*agent resume/);
  });
}
