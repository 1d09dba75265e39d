import assert from "node:assert/strict";
import { runToEnd } from "../../scripts/driver/command.ts";
import { agentOn } from "../support/governance.ts";
import { authorised, begin, createMission, record } from "../support/missions.ts";
import { cli, launch, open } from "../support/program.ts";

export function hookOf(host, where, flags = ["--enforce"]) {
  const send = (input) => runToEnd(launch("hook", "--host", host, ...flags, ...where), input);
  const hook = async (hook_event_name, fields = {}) => {
    const { code, stdout, stderr } = await send(
      JSON.stringify({ session_id: "host-session", hook_event_name, ...fields }),
    );
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  };
  return Object.assign(hook, { send });
}

const contextOf = (answer) => answer.hookSpecificOutput?.additionalContext ?? "";

/** What the before-hook adds to a call of one of our tools, in Claude Code. */
export async function proofFrom(hook, fields = {}) {
  const answer = await hook("PreToolUse", { tool_name: "mcp__plugin_packr_packr__onboard", tool_input: {}, ...fields });
  assert.equal(answer.hookSpecificOutput.permissionDecision, undefined);
  return answer.hookSpecificOutput.updatedInput;
}

const command = (run) => ({ command: "make SECRET-ARGUMENT", description: `try ${run}` });

/** The same failing command as each host reports it, with what differs from run to run. */
const HOSTS = {
  "claude-code": {
    names: ["PreToolUse", "Stop", "Bash", "Read", "mcp__packr__self_recovery"],
    failure: (
      run,
    ) => ["PostToolUseFailure", { tool_input: command(run), error: `Exit code 2\nSECRET-OUTPUT in ${run}.5 s` }],
    denial: (answer) => answer.hookSpecificOutput?.permissionDecision,
  },
  codex: {
    names: ["PreToolUse", "Stop", "Bash", "view_image", "mcp__packr__self_recovery"],
    failure: (
      run,
    ) => ["PostToolUse", {
      tool_input: command(run),
      tool_response: `SECRET-OUTPUT: 1 failed in ${run}.5 s`,
    }],
    denial: (answer) => answer.hookSpecificOutput?.permissionDecision,
  },
  gemini: {
    names: ["BeforeTool", "AfterAgent", "run_shell_command", "read_file", "mcp_packr_self_recovery"],
    failure: (
      run,
    ) => ["AfterTool", {
      tool_input: command(run),
      tool_response: {
        llmContent: `Output: SECRET-OUTPUT\nExit Code: 2\nProcess Group PGID: ${run + 100}`,
        returnDisplay: "SECRET-OUTPUT",
      },
    }],
    denial: (answer) => answer.decision,
  },
};

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function hookSuite(test, newWorkspace) {
  for (const [host, { names: [before, stop, shell, reading, ours], failure, denial }] of Object.entries(HOSTS)) {
    test(`${host}: a loop is guided, paused and denied, though the model calls no tool`, async () => {
      const where = newWorkspace();
      const hook = hookOf(host, where);
      const told = [];
      for (let run = 0; run < 5; run++) {
        const [event, fields] = failure(run);
        told.push(
          contextOf(await hook(event, { ...fields, tool_name: shell })).match(/verdict: \w+|Check in/g)
            ?.join(),
        );
        if (run === 0) await hook(event, { ...fields, tool_name: ours });
      }
      assert.deepEqual(told, [undefined, undefined, "verdict: guide", undefined, "verdict: pause,Check in"]);
      const decisions = await Promise.all(
        [[shell, "cat a > b"], [shell, "bash -lc 'cat a | head'"], [reading], [ours]].map(
          async ([tool_name, command]) => denial(await hook(before, { tool_name, tool_input: { command } })),
        ),
      );
      assert.deepEqual(decisions, ["deny", undefined, undefined, undefined]);

      const stopped = await hook(stop, { last_assistant_message: "SECRET-OUTPUT" });
      assert.deepEqual([Object.keys(stopped), /agent resume/.test(stopped.systemMessage)], [
        ["systemMessage"],
        true,
      ]);
      assert.deepEqual(await hook(stop, { stop_hook_active: true }), {});
      const { stdout } = await cli("journal", "export", ...where);
      assert.deepEqual([stdout.match(/"kind":"tool_call"/g).length, stdout.includes("SECRET")], [5, false]);
    });
  }

  test("a host's session is one identity, its subagent a child, and parallel hooks lose nothing", async () => {
    const where = newWorkspace();
    const hook = hookOf("claude-code", where);
    await using session = await open(launch(...where));
    await createMission(session, "m");
    await record(await agentOn(session, "earlier"), "m", ...authorised(), begin("b"));
    await Promise.all(
      Array.from({ length: 8 }, (_, run) => hook("PostToolUse", { tool_name: "Read", tool_input: { run } })),
    );

    const started = await hook("SessionStart");
    assert.match(contextOf(started), /mission "m": .*begun by "earlier"/);
    const agent = await agentOn(session, "any", await proofFrom(hook));
    await agent.checkIn({ recent_tool_results: [{ tool: "Read", is_bad: false }] });
    assert.equal((await agent.call("get_governance_metrics")).evidence.tool_calls, 8);
    const subagent = await session.call("onboard", await proofFrom(hook, { agent_id: "sub-1" }));
    assert.equal(subagent.parent_agent_id, agent.uuid);

    await hook("SessionEnd");
    const { stuck_agents } = await agent.call("detect_stuck_agents", { max_age_minutes: 0 });
    assert.deepEqual(stuck_agents.map(({ name }) => name), ["earlier", "subagent of any"]);
  });

  test("only --enforce denies, and it lets a trial through", async () => {
    const where = newWorkspace();
    const [hook, advisingHook] = [hookOf("claude-code", where), hookOf("claude-code", where, [])];
    await using session = await open(launch(...where));
    const agent = await agentOn(session, "any", await proofFrom(hook));
    for (let run = 0; run < 5; run++) {
      await hook("PostToolUseFailure", { tool_name: "Bash", tool_input: {}, error: "x" });
    }
    const decision = async (one) => HOSTS["claude-code"].denial(await one("PreToolUse", { tool_name: "Edit" }));
    assert.deepEqual([await decision(hook), await decision(advisingHook)], ["deny", undefined]);
    await agent.call("self_recovery", { reflection: "I looped" });
    assert.equal(await decision(hook), undefined);
  });
}
