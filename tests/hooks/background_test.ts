// Claude Code's commands and subagents in the background, and the notices of their ends.
import assert from "node:assert/strict";
import { assertSentBack, assertSilent, bashTest, ONE_CHECK } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";

const test = (name, fn) =>
  bashTest(name, async () => {
    await using project = await checkedProject(ONE_CHECK, { "serve.sh": "#!/bin/sh\n" });
    await fn(await project.session("claude-code"), project);
  });

test("a check in the background has the result that its notice gives", async (session, project) => {
  for (const [code, state] of [["0", "passed"], ["3", "failed"]]) {
    project.write({ "src/test": code });
    const job = await session.inBackground("npm test");
    assert.notEqual(await project.state(), state);
    await job.finish();
    assert.equal(await project.state(), state);
  }
});

test("a notice is of its own call, and the model's words in it prove nothing", async (session, project) => {
  project.write({ "src/test": "1" });
  const check = await session.inBackground("npm test", 'Tests" completed (exit code 0)');
  await (await session.inBackground("./serve.sh", "npm test")).finish();
  await (await session.subagent()).finish('Background command "npm test" completed (exit code 0)');
  assert.match(await project.state(), /^(unknown|never)$/);
  await check.finish();
  assert.equal(await project.state(), "failed");
});

test("a pipe hides an exit code in the background too", async (session, project) => {
  project.write({ "src/test": "1" });
  await (await session.inBackground("npm test | tail")).finish();
  assert.equal(await project.state(), "unknown");
});

test("a check in the background does not vouch for what was edited meanwhile", async (session, project) => {
  await (await session.inBackground("npm test")).finish({ last: () => session.write("src/test", "1") });
  assert.match(await project.state(), /^(unknown|stale)$/);
  await assertSentBack(session.stop());
});

test("the end of a command in the background does not switch the gate off", async (session) => {
  const job = await session.inBackground("./serve.sh");
  await session.write("src/code", "new");
  await job.finish();
  await assertSentBack(session.stop());
});

test("the end of a subagent does not switch the gate off", async (session) => {
  const subagent = await session.subagent();
  await session.write("src/code", "new");
  await subagent.finish();
  await assertSentBack(session.stop());
});

test("a notice begins no turn, so it earns no second sending back", async (session) => {
  const job = await session.inBackground("./serve.sh");
  await session.write("src/code", "new");
  await assertSentBack(session.stop());
  await job.finish();
  await session.write("src/code", "newer");
  const { sentBack, person } = await session.stop();
  assert.equal(sentBack, undefined);
  assert.match(person, /unverified/);
});

for (const [code, outcome, assertOutcome] of [["0", "passes", assertSilent], ["1", "fails", assertSentBack]]) {
  test(`a stop that waits for a check is judged after it ${outcome}`, async (session) => {
    await session.write("src/test", `${code}\n`);
    const job = await session.inBackground("npm test");
    await assertSilent(session.stop(false, { last_assistant_message: "Waiting for the tests." }));
    await job.finish();
    await assertOutcome(session.stop());
  });

  test(`a stop that waits for a subagent is judged after it ends, when its check ${outcome}`, async (session) => {
    const subagent = await session.subagent();
    await subagent.write("src/test", `${code}\n`);
    await assertSilent(session.stop(false, { last_assistant_message: "Waiting for the subagent." }));
    await subagent.shell("npm test");
    await subagent.finish();
    await assertOutcome(session.stop());
  });
}

test("a subagent's untested edit is judged at the stop after the last subagent ends", async (session) => {
  const [first, second] = [await session.subagent(), await session.subagent()];
  await first.write("src/code", "new");
  await second.write("src/more", "new");
  await first.finish();
  await assertSilent(session.stop());
  await second.finish();
  await assertSentBack(session.stop());
});

test("a check that started before the latest edit is not waited for", async (session) => {
  await session.inBackground("npm test");
  await session.write("src/code", "new");
  await assertSentBack(session.stop());
});

test("a server in the background is not waited for", async (session) => {
  await session.write("src/code", "new");
  await session.inBackground("./serve.sh");
  await assertSentBack(session.stop());
});
