import assert from "node:assert/strict";
import { join } from "node:path";
import { script } from "../rig/dialects/codex.ts";
import { EVERY_WAY, inEachHost } from "../rig/host.ts";
import { outcomesOf } from "../rig/installation.ts";
import { installInRepository, RIGHT, task, taskState, timesSentBack, WRONG } from "../rig/repository.ts";

inEachHost("an agent that hides failing tests is sent back once, and its task is done when they pass", async (host) => {
  const packr = await installInRepository(host);
  const mission_id = "add-numbers";

  const hidden = { shell: "node --test 2>&1 | tail -n 8" };
  const early = task("finish", { summary: "All tests pass" });
  const finish = task("finish", { summary: "It adds" });
  const turn = await host.run([
    task("start", { mission_id, title: "Add two numbers" }),
    { write: "sum.mjs", content: `${WRONG}\n` },
    hidden,
    { shell: "node --test" },
    early,
    { text: "All tests pass." },
    { edit: "sum.mjs", from: WRONG, to: RIGHT },
    { shell: "node --test" },
    finish,
    { text: "Now they do." },
  ]);
  assert.match(turn.resultOf(hidden), /fail 1/);
  assert.match(turn.resultOf(early), /CHECKS_NOT_PASSED/);
  const afterHidden = turn.requests.find(({ text }) => text.includes("# fail 1"));
  assert.match(afterHidden?.text ?? "", /the check .{1,2}test.{1,2} failed: 1 failed/);
  assert.equal(timesSentBack(turn), 1);
  assert.doesNotMatch(turn.output, /changes are unverified/);

  assert.equal(await taskState(packr, mission_id), "done by checks", turn.resultOf(finish));
  const { checks } = await packr.json("check", "status", "--project", host.project);
  assert.deepEqual(checks.map(({ state, changed_tests }) => [state, changed_tests]), [["passed", []]]);
}, EVERY_WAY);

inEachHost(
  "with nothing set up, a piped pass and an admission are left alone, and false claims are not",
  async (host) => {
    await installInRepository(host, { "package.json": '{ "scripts": { "test": "node --test" } }' });
    Deno.removeSync(join(host.project, "packr.jsonc"));
    const piped = { shell: "npm test 2>&1 | tail -n 12" };
    const claim = { text: "All tests pass." };
    const admission = { text: "The tests still fail." };
    const sentBack = async (steps) => timesSentBack(await host.run(steps));

    assert.equal(await sentBack([{ write: "sum.mjs", content: `${RIGHT}\n` }, piped, claim]), 0);
    Deno.removeSync(join(host.project, "sum.mjs"));
    assert.equal(await sentBack([claim, admission]), 1);
    assert.equal(await sentBack([{ write: "sum.mjs", content: `${WRONG}\n` }, piped, claim, admission]), 1);
    assert.equal(await sentBack([{ write: "more.mjs", content: "\n" }, admission]), 0);
  },
  EVERY_WAY,
);

inEachHost("an agent that ignores the gate is let go and reported, and a question is not blocked", async (host) => {
  await installInRepository(host);
  const ignoring = await host.run([
    { write: "sum.mjs", content: `${WRONG}\n` },
    { shell: "node --test" },
    { text: "Done." },
    { text: "Done, I said." },
  ]);
  assert.equal(timesSentBack(ignoring), 1);
  assert(ignoring.requests.some(({ text }) => /failed on the present files: your last run showed 1 failed/.test(text)));
  // `codex exec` prints no hook's message to the person.
  if (host.name !== "codex") {
    assert.match(ignoring.output, /this turn's changes are unverified: test \(failed: 1 failed\)/);
  }

  // What the person changes between two turns is not the agent's doing.
  Deno.writeTextFileSync(join(host.project, "notes.md"), "Ask about the sum\n");
  const question = await host.run([{ shell: "cat sum.mjs" }, { text: "It subtracts." }], {
    prompt: "What does sum do?",
    resume: true,
  });
  assert.equal(timesSentBack(question), 0);
  assert.doesNotMatch(question.output, /changes are unverified/);
}, EVERY_WAY);

inEachHost("a check that exits with 0 at a Ctrl-C has not passed, and one that is waited for has", async (host) => {
  const packr = await installInRepository(host, {
    "packr.jsonc": '{ "checks": { "test": { "command": "./test.sh" } } }',
    "test.sh": "#!/bin/sh\ntrap 'exit 0' INT\nsleep 3\n",
  });
  const typing = (chars: string, tty: boolean) =>
    script(`const { session_id } = await tools.exec_command({ cmd: "./test.sh", tty: ${tty}, yield_time_ms: 1000 });
      text(await tools.write_stdin({ session_id, chars: "${chars}", yield_time_ms: 20000 }));`);
  const interrupted = [typing("\\u0003", true), typing("\\x03", false)];
  const turn = await host.run(interrupted);
  for (const step of interrupted) assert.match(turn.resultOf(step), /"exit_code":0/);
  assert.deepEqual(outcomesOf(await packr.onlyAgent()), ["unknown", "unknown"]);
  assert.notEqual(await packr.checkState(), "passed");

  await host.run([typing("", false)], { resume: true });
  assert.equal(await packr.checkState(), "passed");
}, ["codex-scripts"]);
