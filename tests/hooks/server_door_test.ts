// Events that the running server answers, in place of a process.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { assertSentBack, assertSilent, bashTest as test, ONE_CHECK } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { assertRefused, cli, scratch } from "../support/program.ts";
import { hookCallFor, serverOf, throughServer } from "../support/server_door.ts";
import { inProcess } from "../support/simulated_host.ts";
import { eventsOf, situationsOf } from "./captured.ts";

for (const host of ["claude-code", "codex"]) {
  Deno.test(`${host}: every captured event that goes to the server is read as it would be from a process`, () => {
    const { read, eventOfHookCall } = HOOK_HOSTS[host];
    // Codex names a subagent's type only to a process, at its start.
    const told = (event) => ({ ...read(event), subagentType: undefined });
    let count = 0;
    for (const situation of situationsOf(host)) {
      for (const event of eventsOf(host, situation)) {
        const call = hookCallFor(host, event);
        if (call) assert.deepEqual(told(eventOfHookCall(call.arguments, call._meta)), told(event), situation);
        if (call) count++;
      }
    }
    assert(count > 20);
  });

  test(`${host}: the server sees checks pass and fail, and says the same as a process`, async () => {
    await using project = await checkedProject(ONE_CHECK);
    await using server = await serverOf(host, project.where);
    const session = await project.session(host, throughServer(server, inProcess(project.workspace)));
    await session.write("src/test", "1");
    assert.match((await session.shell("npm test | head")).agent, /does not count/);
    await session.shell("npm test");
    await assertSentBack(session.stop(), /failed on the present files/);
    await session.write("src/test", "0");
    await session.shell("npm test");
    await assertSilent(session.stop());
    assert.equal(await project.state(), "passed");
  });

  test(`${host}: the server tells an agent of its pause, with the person's command`, async () => {
    await using project = await checkedProject(ONE_CHECK, { "src/test": "1" });
    await using server = await serverOf(host, project.where);
    const session = await project.session(host, throughServer(server, inProcess(project.workspace)));
    const told = await Array.fromAsync({ length: 6 }, async () => (await session.shell("npm test")).agent);
    assert.match(told.join("\n"), /packr-agent-mcp\S* .*resume/);
  });

  test(`${host}: a model cannot report its own pass, by the hook tool or by call`, async () => {
    await using project = await checkedProject(ONE_CHECK);
    await using server = await serverOf(host, project.where);
    let forged;
    const session = await project.session(host, (_, event) => {
      forged = hookCallFor(host, { model: null, ...event });
      return forged ? {} : inProcess(project.workspace)(host, event);
    });
    const call = session.shellCall("npm test");
    await session.before(call);
    await session.exited(call, 0);
    const pass = hookCallFor(host, {
      ...forged.arguments,
      hook_event_name: "PostToolUse",
      ...call,
      tool_response: { stdout: "" },
    });
    const _meta = { ...pass._meta, ...host === "codex" ? { callId: "1" } : { "claudecode/toolUseId": "1" } };
    await assert.rejects(server.client.callTool({ ...pass, _meta }), /hook_event/);
    const stop = { ...pass, arguments: { ...pass.arguments, hook_event_name: "PreToolUse" } };
    await assert.rejects(server.client.callTool(stop), /hook_event/);
    assertRefused(await cli("call", pass.name, JSON.stringify(pass.arguments), ...project.where), "UNKNOWN_TOOL");
    assert(!(await server.client.listTools()).tools.some(({ name }) => name === pass.name));
    assert.equal(await project.state(), "never");
    await server.client.callTool(pass);
    assert.equal(await project.state(), "passed");
  });

  test(`${host}: an event that is too long is refused with its ID, and the next stop says so once`, async () => {
    await using project = await checkedProject(ONE_CHECK);
    await using server = await serverOf(host, project.where);
    const session = await project.session(host, throughServer(server, inProcess(project.workspace)));
    await assert.rejects(
      session.answered(session.mcpCall("other", "dump", {}), "x".repeat(3_000_000)),
      /over 1048576 bytes/,
    );
    assert.match((await session.stop()).person, /events were missed in this turn: one was too long/);
    await assertSilent(session.stop());
  });

  test(`${host}: a stop says when a line's end never reached us`, async () => {
    await using project = await checkedProject(ONE_CHECK);
    const deliver = (_, event) =>
      event.hook_event_name.startsWith("Post") ? {} : inProcess(project.workspace)(host, event);
    const session = await project.session(host, deliver);
    await session.before(session.shellCall("ls"));
    assert.match((await session.stop()).person, /events were missed.*server is running/);
    await assertSilent(session.stop());
  });
}

test("in a long session, a stop finds the turn's missed edit, and takes no call that it has forgotten for missed", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const transcript_path = join(scratch(), "transcript.jsonl");
  const deliver = (host, event) => inProcess(project.workspace)(host, { ...event, transcript_path });
  const session = await project.session("claude-code", deliver);
  const wrote = async (name, isDelivered) => {
    const [id, input] = [crypto.randomUUID(), { file_path: join(project.root, name), content: "1" }];
    project.write({ [name]: "1" });
    for (const block of [{ type: "tool_use", id, name: "Write", input }, { type: "tool_result", tool_use_id: id }]) {
      appendFileSync(transcript_path, JSON.stringify({ timestamp: new Date(), message: { content: [block] } }) + "\n");
    }
    if (isDelivered) await session.send("PostToolUse", { tool_name: "Write", tool_use_id: id, tool_input: input });
  };
  for (let count = 0; count < 105; count++) await wrote(`notes/${count}.md`, true);
  assert.doesNotMatch((await session.stop()).person, /missed/);
  await new Promise((resolve) => setTimeout(resolve, 5));
  await session.prompt();
  await wrote("src/app", false);
  const { person, sentBack } = await session.stop();
  assert.match(`${person} ${sentBack}`, /events were missed.*files changed in this turn/s);
});
