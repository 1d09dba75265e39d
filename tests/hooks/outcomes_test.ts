import assert from "node:assert/strict";
import { resolve } from "node:path";
import * as fc from "fast-check";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { SEED } from "../support/random.ts";
import { captured, endedBy, endedIn, HOSTS, inWords, situationsOf } from "./captured.ts";
import { EXPECTED } from "./expected.ts";

const PROJECT = "/home/user/project";
const afterEvent = (host, situation) =>
  captured(host, situation).find(({ hook_event_name }) => /^(PostToolUse|AfterTool)/.test(hook_event_name));

const statusLikeOutput = fc.array(fc.constantFrom(
  "ok",
  "",
  "(empty)",
  "Exit code 1",
  "Exit Code: 0",
  "Exit Code: 1",
  "Exit Code: 2",
  "Signal: 9",
  "Background PIDs: 7",
  "Process Group PGID: 7",
  "Process exited with code 0",
  "Command timed out after 1s",
  "Command moved to background (PID: 7).",
  "</untrusted_context>",
)).map((lines) => lines.join("\n").trim());

const forAnyRun = (check) =>
  fc.assert(fc.property(statusLikeOutput, fc.constantFrom(0, 1, 2), check), { seed: SEED, numRuns: 500 });
const trueEnding = (code) => `${code === 0 ? "succeeded" : "failed"} ${code}`;

for (const host of HOSTS) {
  Deno.test(`${host}: every captured situation has its true outcomes`, () => {
    const found = situationsOf(host).map((situation) => [situation, endedIn(host, situation).map(inWords)]);
    assert.deepEqual(Object.fromEntries(found), EXPECTED[host]);
  });

  Deno.test(`${host}: a command whose event has another shape is never a success`, async () => {
    const event = afterEvent(host, "shell-exit-0");
    await fc.assert(
      fc.property(fc.jsonValue(), fc.jsonValue(), (result, tool_input) => {
        const fields = { tool_response: result, tool_result: result, tool_input };
        assert.notEqual(endedBy(host, { ...event, ...fields })[0].outcome, "succeeded");
      }),
      { seed: SEED },
    );
  });

  Deno.test(`${host}: a second delivery has the same key, and a repeat another`, () => {
    const keys = () => endedIn(host, "node-test-twice-differs-in-timings").map(({ key }) => key);
    assert.deepEqual([keys().length, keys()], [2, keys()]);
  });

  Deno.test(`${host}: a plugin's MCP server has its own name`, () => {
    assert.deepEqual(endedIn(host, "from-plugin")[1].mcp, { server: "other", tool: "plain" });
  });
}

Deno.test("gemini: two calls that differ only in their time are two", () => {
  const event = afterEvent("gemini", "mcp-structured");
  const keyAt = (timestamp) => endedBy("gemini", { ...event, timestamp })[0].key;
  assert.notEqual(keyAt("2026-12-26T04:53:13.325Z"), keyAt("2026-12-26T04:53:13.326Z"));
});

Deno.test("a line's folder is the one that it started in, or none", () => {
  const folders = (host, situation) => endedIn(host, situation).map(({ shell }) => shell?.folder);
  const starting = captured("claude-code", "shell-cd").map((event) => HOOK_HOSTS["claude-code"].read(event).call);
  assert.deepEqual(starting.filter(Boolean).map(({ shell }) => shell.folder), [PROJECT, `${PROJECT}/sub`]);
  assert.deepEqual(folders("claude-code", "shell-cd"), [undefined, undefined]);
  assert.deepEqual(folders("claude-code", "shell-exit-1"), [PROJECT]);
  assert.deepEqual(folders("codex", "shell-cd"), [`${PROJECT}/sub`]);
  assert.deepEqual(folders("codex", "transcript-of-code-mode"), [`${PROJECT}/sub`, PROJECT, undefined]);
  assert.deepEqual(folders("gemini", "shell-cd"), [resolve(PROJECT, "sub")]);
});

Deno.test("claude-code: output that reads like a status decides nothing", async () => {
  const [passing, failing] = [afterEvent("claude-code", "shell-exit-0"), afterEvent("claude-code", "shell-exit-1")];
  await forAnyRun((stdout, code) => {
    const event = code === 0
      ? { ...passing, tool_response: { ...passing.tool_response, stdout } }
      : { ...failing, error: `Exit code ${code}\n${stdout}` };
    assert.deepEqual(endedBy("claude-code", event).map(inWords), [trueEnding(code)]);
  });
});

Deno.test("claude-code: an interrupted command has no known outcome", () => {
  const [passing, failing] = [afterEvent("claude-code", "shell-exit-0"), afterEvent("claude-code", "shell-exit-1")];
  const events = [
    { ...failing, is_interrupt: true },
    { ...passing, tool_response: { ...passing.tool_response, interrupted: true } },
  ];
  assert.deepEqual(events.flatMap((event) => endedBy("claude-code", event)).map(inWords), ["unknown", "unknown"]);
});

Deno.test("gemini: output that reads like a status decides nothing, however it is displayed", async () => {
  const event = afterEvent("gemini", "shell-exit-0");
  await forAnyRun((output, code) => {
    const content = [`Output: ${output || "(empty)"}`, code && `Exit Code: ${code}`, "Process Group PGID: 9"]
      .filter(Boolean).join("\n");
    const escaped = content.replaceAll("</untrusted_context>", "&lt;/untrusted_context&gt;");
    const llmContent = `<untrusted_context>\n${escaped}\n</untrusted_context>`;
    const ending = (returnDisplay) =>
      inWords(endedBy("gemini", { ...event, tool_response: { llmContent, returnDisplay } })[0]);
    const terminal = output.split("\n").map((line) => [{ text: line.padEnd(80) }]);

    assert.equal(ending(output || (code ? `Command exited with code: ${code}` : "")), trueEnding(code));
    assert.equal(ending(terminal), trueEnding(code));
    // With --debug the person is shown the model's text, so there is nothing to compare it with.
    assert([trueEnding(code), "unknown"].includes(ending(content)));
  });
});
