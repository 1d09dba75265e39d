import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { runToEnd } from "../../scripts/driver/command.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { agentOn } from "../support/governance.ts";
import { authorised, begin, createMission, record } from "../support/missions.ts";
import { cli, launch, openWorkspace, scratch } from "../support/program.ts";

function hookOf(host, workspace) {
  const send = (input) => runToEnd(launch("hook", "--host", host, "--enforce", "--workspace", workspace), input);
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
const sessionIn = (answer) => /client_session_id "([^"]+)"/.exec(contextOf(answer))[1];
const command = (run) => ({ command: "make SECRET-ARGUMENT", description: `try ${run}` });

/** The same failing command as each host reports it, with what differs from run to run. */
const HOSTS = {
  "claude-code": {
    names: ["PreToolUse", "Stop", "Bash", "Read", "mcp__packr__self_recovery"],
    failure: (run) => ["PostToolUseFailure", { tool_input: command(run), error: "SECRET-OUTPUT" }],
    denial: (answer) => answer.hookSpecificOutput?.permissionDecision,
  },
  codex: {
    names: ["PreToolUse", "Stop", "Bash", "view_image", "mcp__packr__self_recovery"],
    failure: (
      run,
    ) => ["PostToolUse", {
      tool_input: command(run),
      tool_response: `Exit code: 2\nWall time: ${run} seconds\nOutput:\nSECRET-OUTPUT`,
    }],
    denial: (answer) => answer.hookSpecificOutput?.permissionDecision,
  },
  gemini: {
    names: ["BeforeTool", "AfterAgent", "run_shell_command", "read_file", "mcp_packr_self_recovery"],
    failure: (
      run,
    ) => ["AfterTool", {
      tool_input: command(run),
      tool_response: { llmContent: `Output: SECRET-OUTPUT\nExit Code: 2\nProcess Group PGID: ${run}` },
    }],
    denial: (answer) => answer.decision,
  },
};

for (const [host, { names: [before, stop, shell, reading, ours], failure, denial }] of Object.entries(HOSTS)) {
  Deno.test(`${host}: a loop is guided, paused and denied, though the model calls no tool`, async () => {
    const workspace = scratch();
    const hook = hookOf(host, workspace);
    const told = [];
    for (let run = 0; run < 5; run++) {
      const [event, fields] = failure(run);
      told.push(
        contextOf(await hook(event, { ...fields, tool_name: shell })).match(/onboard tool|verdict: \w+|Check in/g)
          ?.join(),
      );
      if (run === 0) await hook(event, { ...fields, tool_name: ours });
    }
    assert.deepEqual(told, ["onboard tool", undefined, "verdict: guide", undefined, "verdict: pause,Check in"]);
    const decisions = await Promise.all(
      [shell, reading, ours].map(async (tool_name) => denial(await hook(before, { tool_name }))),
    );
    assert.deepEqual(decisions, ["deny", undefined, undefined]);

    const stopped = await hook(stop, { last_assistant_message: "SECRET-OUTPUT" });
    assert.deepEqual([Object.keys(stopped), /operator resume/.test(stopped.systemMessage)], [["systemMessage"], true]);
    assert.deepEqual(await hook(stop, { stop_hook_active: true }), {});
    const { stdout } = await cli("journal", "export", "--workspace", workspace);
    assert.deepEqual([stdout.match(/"ok":false/g).length, stdout.includes("SECRET")], [5, false]);
  });
}

Deno.test("a host's session is one identity, its subagent a child, and parallel hooks lose nothing", async () => {
  const workspace = scratch();
  const hook = hookOf("claude-code", workspace);
  await using session = await openWorkspace(workspace);
  await createMission(session, "m");
  await record(await agentOn(session, "earlier"), "m", ...authorised(), begin("b"));
  await Promise.all(
    Array.from({ length: 8 }, (_, run) => hook("PostToolUse", { tool_name: "Read", tool_input: { run } })),
  );

  const started = await hook("SessionStart");
  assert.match(contextOf(started), /"m", begun by "earlier"/);
  const agent = await agentOn(session, "any", { client_session_id: sessionIn(started) });
  await agent.checkIn({ recent_tool_results: [{ tool: "Read", is_bad: false }] });
  assert.equal((await agent.call("get_governance_metrics")).evidence.tool_calls, 8);
  const subagent = await hook("PostToolUse", { agent_id: "sub-1", tool_name: "Read" });
  assert.equal((await session.call("onboard", { client_session_id: sessionIn(subagent) })).parent_agent_id, agent.uuid);

  await hook("SessionEnd");
  const { stuck_agents } = await agent.call("detect_stuck_agents", { max_age_minutes: 0 });
  assert.deepEqual(stuck_agents.map(({ name }) => name), ["earlier", "subagent of claude-code -session"]);
});

Deno.test("a hook that fails says so, and never exits with the code that blocks", async () => {
  const [broken, held] = [scratch(), scratch()];
  writePrivate(join(broken, ".packr/journal.db"), "not a database".repeat(100));
  await hookOf("codex", held)("SessionStart");
  const database = new DatabaseSync(join(held, ".packr/journal.db"));
  database.exec("begin immediate");
  const event = JSON.stringify({ session_id: "s", hook_event_name: "Stop" });
  const results = await Promise.all([
    hookOf("codex", broken).send(event),
    hookOf("codex", held).send(event),
    hookOf("codex", broken).send("{"),
    hookOf("mistyped", broken).send(event),
  ]);
  database.close();
  assert.deepEqual(
    results.map(({ code, stdout, stderr }) => [code, stdout, stderr.split(/[: ]/)[0]]),
    ["STORE_DAMAGED", "STORE_BUSY", "INVALID_ARGUMENTS", "--host"].map((first) => [1, "", first]),
  );
});
