import assert from "node:assert/strict";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { takesProof } from "../../src/tools/proofs.ts";
import { hookOf, proofFrom } from "../suites/hooks.ts";
import { LOOP } from "../support/governance.ts";
import { cli, cliJson, launch, open, scratch } from "../support/program.ts";

const FAILURE = { tool_name: "Bash", tool_input: { command: "make" }, error: "Exit code 2\nno rule" };

async function hookedWorkspace(host = "claude-code") {
  const where = ["--workspace", scratch()];
  const session = await open(launch(...where));
  const agents = async () => (await cliJson("agent", "list", ...where)).agents;
  return { where, session, agents, hook: hookOf(host, where), [Symbol.asyncDispose]: session[Symbol.asyncDispose] };
}

Deno.test("onboard names the host session's agent, and no second onboarding sheds its pause", async () => {
  await using site = await hookedWorkspace();
  const { hook, session, agents } = site;
  for (let run = 0; run < 5; run++) await hook("PostToolUseFailure", FAILURE);
  const proof = await proofFrom(hook);

  const named = await session.call("onboard", { name: "builder", ...proof });
  const renamed = await session.call("onboard", { name: "fresh start", ...proof });
  assert.equal(renamed.uuid, named.uuid);
  assert.deepEqual((await agents()).map(({ name, verdict }) => [name, verdict]), [["fresh start", "pause"]]);

  const child = await session.call("onboard", { name: "other", force_new: true, ...proof });
  assert.equal(child.parent_agent_id, named.uuid);
  assert.deepEqual((await agents()).map(({ verdict }) => verdict), ["pause", "pause"]);
});

Deno.test("two sessions on one connection stay two agents, and force_new makes a child", async () => {
  await using site = await hookedWorkspace();
  const { hook, session, agents } = site;
  const [first, second] = [await proofFrom(hook), await proofFrom(hook, { session_id: "another" })];
  const one = await session.call("onboard", { name: "twin", ...first });
  const two = await session.call("onboard", { name: "twin", ...second });
  await session.call("process_agent_update", { response_text: "Again", recent_tool_results: LOOP, ...first });
  const verdicts = Object.fromEntries((await agents()).map(({ uuid, verdict }) => [uuid, verdict]));
  assert.deepEqual(verdicts, { [one.uuid]: "pause", [two.uuid]: "proceed" });
  assert.equal((await session.call("onboard", { name: "c", force_new: true, ...second })).parent_agent_id, two.uuid);
});

Deno.test("a hook adds no proof over the model's own, nor for a server of another name", async () => {
  const hook = hookOf("claude-code", ["--workspace", scratch()]);
  const answers = await Promise.all([
    hook("PreToolUse", { tool_name: "mcp__packr__onboard", tool_input: { client_session_id: "its own" } }),
    hook("PreToolUse", { tool_name: "mcp__packr-lookalike__onboard", tool_input: {} }),
    hook("PreToolUse", { tool_name: "mcp__packr__snapshot", tool_input: {} }),
  ]);
  assert.deepEqual(answers, [{}, {}, {}]);
});

Deno.test("a hook adds a proof to exactly the tools that take one", () => {
  for (const { name, inputSchema } of LISTED_TOOLS) {
    assert.equal(takesProof(name), "client_session_id" in inputSchema.properties, name);
  }
});

Deno.test("a call from Codex is its session's by the call's _meta, and a thread's is the subagent's", async () => {
  await using site = await hookedWorkspace("codex");
  const { hook, session, agents } = site;
  await hook("SessionStart");
  await hook("SubagentStart", { agent_id: "thread" });
  const onboard = async (name, threadId) => {
    const _meta = { sessionId: "host-session", threadId };
    return (await session.client.callTool({ name: "onboard", arguments: { name }, _meta })).structuredContent;
  };
  const main = await onboard("main", "host-session");
  assert.equal((await onboard("helper", "thread")).parent_agent_id, main.uuid);
  assert.deepEqual((await agents()).map(({ name }) => name).sort(), ["helper", "main"]);
});

Deno.test("agent show lists each call once, and an agent's own report counts when its hooks go silent", async () => {
  await using site = await hookedWorkspace();
  const { hook, session, where } = site;
  const proof = await proofFrom(hook);
  const { uuid } = await session.call("onboard", { name: "builder\u2028x", ...proof });
  for (const _delivery of [1, 2]) await hook("PostToolUseFailure", { ...FAILURE, tool_use_id: "one" });
  const report = () =>
    session.call("process_agent_update", {
      response_text: "Ran it",
      recent_tool_results: [{ tool: "reported", is_bad: false }],
      ...proof,
    });
  await report();
  await report();

  const { calls } = await cliJson("agent", "show", uuid.slice(0, 6), ...where);
  assert.deepEqual(calls.map(({ tool, outcome, seen_by }) => [tool, outcome, seen_by]), [
    ["Bash", "failed", "hook"],
    ["reported", "succeeded", "agent"],
  ]);
  assert.match((await cli("agent", "list", ...where)).stdout, /^\w{8} +builder x +active +proceed +2 /m);
  assert.match((await cli("agent", "show", "nobody", ...where)).stderr, /^AGENT_NOT_FOUND/);
});
