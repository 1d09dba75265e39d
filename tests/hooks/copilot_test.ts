import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { copilot } from "../../src/hosts/copilot/host.ts";
import { checkedProject } from "../support/checked_project.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { launch, scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";
import { inProcess } from "../support/simulated_host.ts";
import { captured, endedBy, eventsOf, inWords } from "./captured.ts";

const resultOf = (text_result_for_llm) => ({ tool_result: { result_type: "success", text_result_for_llm } });
const readAll = (situation) => Array.from(eventsOf("copilot", situation), (event) => copilot.read(event));

/** A session that keeps a transcript as the host does. */
function sessionIn(project) {
  const transcript_path = join(scratch(), "events.jsonl");
  const log = (type, data) =>
    appendFileSync(transcript_path, JSON.stringify({ type, data, timestamp: new Date() }) + "\n");
  async function send(hook_event_name, fields = {}) {
    const timestamp = new Date();
    log("hook.start", { input: { timestamp: timestamp.getTime() } });
    const event = { hook_event_name, session_id: "one", cwd: project.root, transcript_path, ...fields };
    return await inProcess(project.workspace)("copilot", { ...event, timestamp: timestamp.toISOString() });
  }
  /** Returns our denial, if any. `ending` is the result's text, or the host's own refusal. */
  async function call(toolName, tool_input, ending) {
    const [toolCallId, fields] = [crypto.randomUUID(), { tool_name: toolName.replace(/^bash/, "Bash"), tool_input }];
    log("tool.execution_start", { toolCallId, toolName, arguments: tool_input });
    const denial = (await send("PreToolUse", fields)).permissionDecisionReason;
    const message = denial ? `Denied by preToolUse hook: ${denial}` : ending.refusal;
    if (!message) await send("PostToolUse", { ...fields, ...resultOf(ending) });
    const end = message ? { error: { message, code: "denied" } } : { result: { content: ending } };
    log("tool.execution_complete", { toolCallId, success: !message, ...end });
    await new Promise((resolve) => setTimeout(resolve, 2));
    return denial;
  }
  return {
    send,
    call,
    start: (command, shell) => call("bash", { command }, `<command started in background with shellId: ${shell}>`),
    read: (shellId, code) => call("read_bash", { shellId }, `\n<shellId: ${shellId} completed with exit code ${code}>`),
  };
}

Deno.test("copilot: only the host's own last line says how a command ended", () => {
  const endings = {
    "<shellId: 0 completed with exit code 0>": "succeeded 0",
    "<shellId: 0 completed with exit code 2>": "failed 2",
    "<command with shellId: 0 is still running after 30 seconds. Use stop_bash to stop it.>": "unknown, running",
    "<a status that we do not know>": "unknown",
  };
  const status = fc.constantFrom(...Object.keys(endings));
  const output = fc.array(fc.oneof(status, fc.string(), fc.constant("<sandbox is active and blocked it.>")));
  const [, event] = captured("copilot", "shell-exit-0");
  fc.assert(
    fc.property(output, status, (lines, last) => {
      const ended = endedBy("copilot", { ...event, ...resultOf([...lines, last].join("\n")) });
      assert.deepEqual(ended.map(inWords), [endings[last]]);
    }),
    { seed: SEED, numRuns: 300 },
  );
});

Deno.test("copilot: a stop has the last message and what still runs, and only one prompt is a person's", () => {
  const events = readAll("transcript-of-background");
  assert.deepEqual(
    events.filter(({ moment }) => moment === "stop").map(({ lastMessage, background }) => [lastMessage, background]),
    [["Done.", []], ["Waiting.", [{ id: "u", kind: "shell" }]], ["All tests pass.", []]],
  );
  assert.deepEqual(events.flatMap(({ prompt }) => prompt?.isNotice ?? []), [false, true, true]);
});

Deno.test("copilot: the next event shows that a person pressed Escape at the host's prompt", () => {
  const transcript_path = join(scratch(), "events.jsonl");
  const entries = captured("copilot", "transcript-of-escape-at-prompt");
  Deno.writeTextFileSync(transcript_path, entries.map((entry) => JSON.stringify(entry)).join("\n"));
  const ended = endedBy("copilot", { ...captured("copilot", "session-start")[1], transcript_path });
  assert.deepEqual(ended.map((call) => [call.shell.line, inWords(call)]), [["touch x", "unknown, never ran"]]);
});

Deno.test("copilot: a subagent starts and ends within its parent's session", () => {
  const [{ session_id }] = captured("copilot", "subagent");
  const events = captured("copilot", "subagent").flatMap((event) => copilot.read(event) ?? []);
  assert.deepEqual([...new Set(events.map(({ session }) => session))], [session_id]);
  const moments = events.filter(({ subagent }) => subagent).map(({ moment }) => moment);
  assert.deepEqual(moments, ["start", "before_tool", "after_tool", "end"]);
});

Deno.test("copilot: a pass in the background does not count for a later run on other files", async () => {
  await using project = await checkedProject();
  const { start, read } = sessionIn(project);
  await start("npm test", "0");
  project.write({ "src/other": "A change" });
  await start("npm test", "1");
  await read("0", 0);
  assert.notEqual(await project.state(), "passed");
  await read("1", 0);
  assert.equal(await project.state(), "passed");
});

Deno.test("copilot: the host's refusal frees a deploy, and our own denial of a second try does not", async () => {
  await using project = await guardedProject();
  const { call, start, read, send } = sessionIn(project);
  const refusal = "Permission to run this tool was denied due to the following rules: `shell`";
  await call("bash", { command: "./deploy.sh" }, { refusal });
  assert.equal(await start("./deploy.sh", "0"), undefined);
  for (const shell of ["1", "2"]) {
    assert.match(await start("./deploy.sh", shell), /Nothing in this call ran/);
    await send("Stop");
  }
  await read("0", 0);
  assert.match(await start("./deploy.sh", "3"), /OPERATION_ALREADY_RAN.*it succeeded/);
});

Deno.test("copilot: a tool is guarded when its name has hyphens, or has been cut", async () => {
  const long = `send_${"x".repeat(70)}`;
  await using project = await guardedProject({ one: { tool: "acme-eu/send-invoice" }, two: { tool: `acme/${long}` } });
  const { call } = sessionIn(project);
  for (const name of ["acme-eu-send-invoice", `acme-${long}`.slice(0, 63) + "2"]) {
    assert.equal(await call(name, { amount: 1 }, "Sent"), undefined);
    assert.match(await call(name, { amount: 1 }, "Sent"), /OPERATION_ALREADY_RAN/);
  }
});

Deno.test("copilot: Claude Code's hook reads its events, and fails none of them", async () => {
  const workspace = scratch();
  async function answer(event, folder) {
    const { command, args } = launch("hook", "--host", "claude-code", "--workspace", folder);
    const child = new Deno.Command(command, {
      args,
      env: { COPILOT_CLI: "1" },
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    await new Blob([JSON.stringify({ ...event, cwd: workspace })]).stream().pipeTo(child.stdin);
    const { code, stdout } = await child.output();
    assert.equal(code, 0);
    return JSON.parse(new TextDecoder().decode(stdout));
  }
  assert.match((await answer(captured("copilot", "session-start")[0], workspace)).additionalContext, /^packr: /);
  assert.deepEqual(await answer(captured("copilot", "shell-exit-0")[0], join(workspace, "gone")), {});
});
