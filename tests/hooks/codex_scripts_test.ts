import assert from "node:assert/strict";
import { join } from "node:path";
import { callThatNeverRan, maySendControlC } from "../../src/hosts/codex/scripts.ts";
import { scratch } from "../support/program.ts";
import { captured, endedBy, endedIn, inWords } from "./captured.ts";

const SITUATION = "transcript-of-refusals-and-control-c-in-scripts";
const DEPLOY = 'await tools.exec_command({cmd: "./deploy.sh"})';
const BLOCKED = "Script error:\nCommand blocked by PreToolUse hook: No";

Deno.test("a call that was refused in a script has the tool and line of its before-event", () => {
  const asked = captured("codex", SITUATION).filter(({ hook_event_name }) => hook_event_name === "PreToolUse");
  const refused = endedIn("codex", SITUATION).filter(({ startedBetween }) => startedBetween);
  assert.deepEqual(
    refused.map(({ id, tool, shell }) => [id, tool, shell.line]),
    asked.slice(0, 2).map(({ tool_name, tool_input }) => [undefined, tool_name, tool_input.command]),
  );
  const [first, second] = refused.map(({ startedBetween }) => startedBetween);
  assert(first.fromMs < first.toMs && first.toMs < second.fromMs);
});

Deno.test("a refusal is believed only of the last call of a script that cannot have made it up", () => {
  const believed = [
    `text(${DEPLOY});`,
    `// @exec: {"yield_time_ms": 1000}\nconst r = ${DEPLOY}\ntext(r.output)\n`,
    `text((${DEPLOY}).output)`,
    `let r = await tools.exec_command({\n  "cmd": './deploy.sh',\n  prefix_rule: ["a", "b"],\n  tty: false,\n});
      text(JSON.stringify(r));`,
    `text(await tools.exec_command({cmd: "npm test"})); text(await tools.exec_command({cmd: \`./deploy.sh\`}))`,
  ];
  for (const source of believed) assert.equal(callThatNeverRan(source)?.args.cmd, "./deploy.sh", source);
  const doubted = [
    `${DEPLOY}; throw "Command blocked by PreToolUse hook"`,
    `${DEPLOY}; // a comment\u2028throw "Command blocked by PreToolUse hook"`,
    `${DEPLOY}; text(\`\${fail()}\`)`,
    `${DEPLOY}; text(undeclared)`,
    `${DEPLOY}; ${DEPLOY}`,
    `await tools.exec_command({cmd: "./deploy\\x2esh"}); ${DEPLOY}`,
    `for (;;) ${DEPLOY}`,
    `try { ${DEPLOY} } catch (error) { text(error) }`,
    `await Promise.all([tools.exec_command({cmd: "ls"}), tools.exec_command({cmd: "./deploy.sh"})])`,
  ];
  for (const source of doubted) assert.equal(callThatNeverRan(source), undefined, source);
});

Deno.test("a script may have sent Ctrl-C unless its source shows otherwise", () => {
  const typing = (args) => `text(await tools.write_stdin(${args}))`;
  const harmless = ["{session_id: r.session_id}", '{session_id, chars: ""}', "{session_id: 7, chars: 'y\\n'}"];
  for (const args of [...harmless, '{session_id: 8, chars: "\\u0003"}']) {
    assert.equal(maySendControlC(typing(args), "7"), false, args);
  }
  const suspect = [
    '{session_id: 7, chars: "\\u0003"}',
    '{"session_id": id, "chars": "\\x03"}',
    '{session_id: 7, chars: "\x03"}',
    "{session_id, chars}",
    "{session_id: 7, chars: String.fromCharCode(3)}",
    "{session_id: 8, ...others}",
    "args",
  ];
  for (const args of suspect) assert.equal(maySendControlC(typing(args), "7"), true, args);
  assert.equal(maySendControlC("await tools[name](args)", "7"), true);
});

/** What a stop reports after these records, which are one second apart. */
function endingsAfter(...payloads) {
  const transcript_path = join(scratch(), "transcript.jsonl");
  const records = payloads.map((payload, place) => JSON.stringify({ timestamp: new Date(1000 * ++place), payload }));
  Deno.writeTextFileSync(transcript_path, records.join("\n"));
  return endedBy("codex", { session_id: "one", hook_event_name: "Stop", transcript_path }).map(inWords);
}

const asking = (call_id, input) => ({ type: "custom_tool_call", name: "exec", call_id, input });
const replying = (call_id, ...texts) => ({
  type: "custom_tool_call_output",
  call_id,
  output: texts.map((text) => ({ text })),
});

Deno.test("a refusal counts only as the error of a script that failed while no other ran", () => {
  const refused = [asking("a", DEPLOY), replying("a", "Script failed\n", BLOCKED)];
  assert.deepEqual(endingsAfter(...refused), ["unknown, never ran"]);
  assert.deepEqual(endingsAfter(asking("a", DEPLOY), replying("a", "Script completed\n", BLOCKED)), []);
  assert.deepEqual(endingsAfter(asking("a", DEPLOY), replying("a", "Script failed\n", BLOCKED, "Script error:\n")), []);

  const slow = [asking("b", DEPLOY), replying("b", "Script running with cell ID 4\n")];
  const waiting = { type: "function_call", name: "wait", call_id: "c", arguments: '{"cell_id": "4"}' };
  assert.deepEqual(endingsAfter(...slow, { type: "task_started" }, ...refused), []);
  assert.equal(endingsAfter(...slow, waiting, replying("c", "Script completed\n"), ...refused).length, 1);
  assert.equal(endingsAfter(asking("killed", DEPLOY), { type: "task_started" }, ...refused).length, 1);
});
