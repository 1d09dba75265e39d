import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";
import { captured, endedBy, eventsOf } from "./captured.ts";

const SITUATION = "transcript-of-no-and-interruption";

/** Each refused call by its argument, with the event that first reports it. The calls that are left out had started. */
const REFUSED = [
  ["claude-code", "", { v1: "UserPromptSubmit", v2: "UserPromptSubmit", v3: "PostToolBatch" }],
  ["claude-code", "-of-mcp-and-subagent", { 1: "UserPromptSubmit", v6: "UserPromptSubmit", v4: "PostToolBatch" }],
  ["codex", "", { v1: "UserPromptSubmit" }],
  ["codex", "-in-scripts", { v1: "UserPromptSubmit" }],
  ["codex", "-of-mcp", { 1: "PreToolUse" }],
  ["gemini", "", { v1: "BeforeAgent", v2: "BeforeAgent" }],
  ["gemini", "-of-mcp", { 1: "BeforeAgent" }],
];

const transcript_path = join(scratch(), "transcript.jsonl");
const argumentOf = ({ shell, input }) => shell?.line.split(" ")[1] ?? input?.amount;
const isBeforeTool = ({ hook_event_name }) => /^(PreToolUse|BeforeTool)$/.test(hook_event_name);
const isEvent = (entry) => "hook_event_name" in entry;

/** What the first before-tool event would report with these records in its transcript. */
function freedBy(host, entries, lines) {
  Deno.writeTextFileSync(transcript_path, lines.join("\n") + "\n");
  const event = entries.find(isBeforeTool);
  return endedBy(host, { ...event, transcript_path }).filter(({ neverRan }) => neverRan).map(argumentOf);
}

/** The records up to the second call, which follows the first refusal. */
function firstRefusal(host, suffix) {
  const entries = captured(host, SITUATION + suffix);
  const records = entries.slice(0, entries.indexOf(entries.filter(isBeforeTool)[1])).filter((one) => !isEvent(one));
  return (change = (line) => line) => freedBy(host, entries, records.map((record) => change(JSON.stringify(record))));
}

for (const [host, suffix, refused] of REFUSED) {
  Deno.test(`${host}${suffix}: a person's no is reported at the next event, and an interruption never`, () => {
    const found = {};
    for (const event of eventsOf(host, SITUATION + suffix)) {
      for (const call of endedBy(host, event)) if (call.neverRan) found[argumentOf(call)] ??= event.hook_event_name;
    }
    assert.deepEqual(found, refused);
    assert.equal(firstRefusal(host, suffix)().length, 1);
  });

  Deno.test(`${host}${suffix}: no part of a transcript frees a call that started`, () => {
    const entries = captured(host, SITUATION + suffix);
    const lines = entries.filter((entry) => !isEvent(entry)).map((record) => JSON.stringify(record));
    const junk = fc.jsonValue().map((value) => JSON.stringify({ message: value, toolCalls: value, payload: value }));
    fc.assert(
      fc.property(fc.subarray(lines), fc.array(junk, { maxLength: 3 }), (kept, added) => {
        const freed = freedBy(host, entries, [...kept, ...added]);
        assert.deepEqual(freed.filter((name) => !(name in refused)), []);
      }),
      { seed: SEED, numRuns: 40 },
    );
  });
}

Deno.test("claude-code: the words of a refusal free nothing without the host's mark", () => {
  const freed = firstRefusal("claude-code", "");
  assert.deepEqual(freed((line) => line.replace('"toolDenialBeforeRun":true,', "")), []);
  assert.deepEqual(freed((line) => line.replace('"toolDenialKind"', '"toolCallEnded":"stopped_during_run",$&')), []);
});

Deno.test("codex: a declined command that may have had a try in the sandbox is not freed", () => {
  for (const suffix of ["", "-in-scripts"]) {
    const freed = firstRefusal("codex", suffix);
    assert.deepEqual(freed((line) => line.replace("require_escalated", "use_default")), []);
    assert.deepEqual(freed((line) => line.replace('"status":"declined"', '$&,"process_id":"7"')), []);
  }
});

Deno.test("gemini: a refusal that could be put down to another call of its reply frees nothing", () => {
  const beside = (suffix, other) =>
    firstRefusal("gemini", suffix)((line) => line.replace('"toolCalls":[', `$&${JSON.stringify(other)},`));
  assert.deepEqual(beside("", { name: "run_shell_command", args: { command: "ls" } }), ["v1"]);
  assert.deepEqual(beside("", { name: "run_shell_command", args: { command: "./deploy.sh v1", dir_path: "a" } }), []);
  assert.deepEqual(beside("", { name: "invoke_agent", args: {} }), []);
  assert.deepEqual(beside("-of-mcp", { name: "mcp_billing_send_invoice", args: { amount: 2 } }), []);
});
