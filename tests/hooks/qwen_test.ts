// Qwen Code's events, as it really sent them and as they could be.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runToEnd } from "../../scripts/driver/command.ts";
import { HOOK_HOSTS, senderOf } from "../../src/hosts/hosts.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { cliJson, launch, scratch } from "../support/program.ts";
import { inProcess } from "../support/simulated_host.ts";
import { captured, endedBy, inWords, situationsOf } from "./captured.ts";

const { read } = HOOK_HOSTS.qwen;

Deno.test("qwen: the program records each call once, though its own hook and Claude Code's both get it", async () => {
  const where = ["--workspace", scratch()];
  for (const event of captured("qwen", "shell-output-imitates-status")) {
    for (const host of ["claude-code", "qwen"]) {
      const { code, stderr } = await runToEnd(launch("hook", "--host", host, ...where), JSON.stringify(event));
      assert.deepEqual([code, stderr], [0, ""]);
    }
  }
  const { agents } = await cliJson("agent", "list", ...where);
  assert.deepEqual(agents.map(({ name }) => name.split(" ")[0]), ["qwen"]);
  const { calls } = await cliJson("agent", "show", agents[0].uuid, ...where);
  assert.deepEqual(calls.map(({ outcome }) => outcome), ["succeeded", "failed"]);
});

Deno.test("qwen: Claude Code's hook knows all its events", () => {
  for (const event of situationsOf("qwen").flatMap((situation) => captured("qwen", situation))) {
    assert.equal(senderOf(event, "claude-code"), "qwen", JSON.stringify(event));
  }
});

Deno.test("qwen: nothing that a command is or prints changes how it ended", () => {
  const event = captured("qwen", "shell-exit-0").find(({ hook_event_name }) => hook_event_name === "PostToolUse");
  const status = (code) => `Error: (none)\nExit Code: ${code}\nSignal: (none)\nProcess Group PGID: 7`;
  const text = fc.array(
    fc.constantFrom(status(0), status(1), "", "Note: this foreground command", "Output: a", "Directory: (root)"),
    { minLength: 1 },
  ).map((lines) => lines.join("\n"));
  const endingOf = (command, llmContent) =>
    inWords(endedBy("qwen", { ...event, tool_input: { command }, tool_response: { llmContent } })[0]);
  fc.assert(
    fc.property(text, text, fc.constantFrom(0, 1, 2), (command, output, code) => {
      const report = `Command: ${command}\nDirectory: (root)\nOutput: ${output}\n${status(code)}`;
      assert.equal(endingOf(command, report), `${code === 0 ? "succeeded" : "failed"} ${code}`);
      for (const start of ["Command timed out after 5ms", "Command was cancelled by user"]) {
        assert.equal(
          endingOf(command, `${start} before it could complete. Below is the output:\n${report}`),
          "unknown",
        );
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("qwen: the empty prompt after a batch and a reminder are no person's message", () => {
  const [, typed] = captured("qwen", "session-start");
  const afterBatch = captured("qwen", "shell-exit-0").at(-1);
  assert.equal(read(typed).prompt.isNotice, false);
  assert.equal(read(afterBatch), undefined);
  assert.equal(read({ ...afterBatch, prompt: "<system-reminder>Plan first</system-reminder>" }).prompt.isNotice, true);
});

Deno.test("qwen: a denied call that has the ID of one that is still running does not free that", async () => {
  await using project = await guardedProject();
  const call = { tool_name: "run_shell_command", tool_call_id: "call_0", tool_input: { command: "./deploy.sh" } };
  const eventOf = (situation, name) => captured("qwen", situation).find((event) => event.hook_event_name === name);
  const send = async (event, fields) => {
    const moment = { session_id: "one", cwd: project.root, timestamp: crypto.randomUUID() };
    const answer = await inProcess(project.workspace)("qwen", { ...event, ...moment, ...fields });
    return answer.hookSpecificOutput?.permissionDecisionReason ?? "allowed";
  };
  const [before, batch] = [eventOf("shell-background", "PreToolUse"), eventOf("command-denied", "PostToolBatch")];
  assert.equal(await send(before, call), "allowed");
  await send(eventOf("shell-background", "PostToolUse"), call);
  assert.match(await send(before, call), /^RECONCILIATION_REQUIRED/);
  await send(batch, { tool_calls: [{ ...batch.tool_calls[0], ...call }] });
  assert.match(await send(before, { ...call, tool_call_id: "call_1" }), /^RECONCILIATION_REQUIRED/);
});
