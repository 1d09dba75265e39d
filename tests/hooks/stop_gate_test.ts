import assert from "node:assert/strict";
import { checkedProject, CHECKS } from "../support/checked_project.ts";
import { isWindows } from "../support/program.ts";
import { HOSTS } from "../support/simulated_host.ts";

const ONE_CHECK = { checks: { test: CHECKS.test } };

async function assertSilent(stopping) {
  const { sentBack, person } = await stopping;
  assert.deepEqual({ sentBack, person }, { sentBack: undefined, person: "" });
}

for (const host of isWindows ? [] : HOSTS) {
  Deno.test(`${host}: a turn that changed files is sent back once, and then the person is told`, async () => {
    await using project = await checkedProject();
    const session = await project.session(host);
    await session.write("code.js", "new");
    const { sentBack } = await session.stop();
    assert.match(sentBack, /"test" was never seen to run.*Its command: npm test/);
    assert.doesNotMatch(sentBack, /lint/);
    // Gemini CLI passes our words on as a prompt. No host is relied on to say that it was stopped before.
    await session.prompt(sentBack);
    const second = await session.stop();
    assert.deepEqual([second.sentBack, second.person], [
      undefined,
      "packr: this turn's changes are unverified: test (never).",
    ]);

    await session.prompt("What does it do?");
    await assertSilent(session.stop());
    await session.prompt();
    await session.shell("echo more >> code.js");
    assert((await session.stop()).sentBack);
    await session.shell("npm test");
    await assertSilent(session.stop(true));
  });

  Deno.test(`${host}: a turn that changed nothing is not blocked`, async () => {
    await using project = await checkedProject(ONE_CHECK, { "src/test": "1" });
    const session = await project.session(host);
    await session.shell("npm test");
    await assertSilent(session.stop());

    project.write({ "code.js": "The person's edit between turns" });
    await session.prompt();
    await session.write("src/test", "2");
    await session.write("src/test", "1");
    await assertSilent(session.stop());

    await session.prompt();
    project.write({ "code.js": "The person's edit during a turn" });
    await session.shell("cat src/test");
    await assertSilent(session.stop());
  });

  Deno.test(`${host}: on_stop can only warn, or be off`, async () => {
    for (const [on_stop, said] of [["warn", /unverified: test \(never\)/], ["off", /^$/]]) {
      await using project = await checkedProject({ ...ONE_CHECK, on_stop });
      const session = await project.session(host);
      await session.write("code.js", "new");
      const { sentBack, person } = await session.stop();
      assert.equal(sentBack, undefined);
      assert.match(person, said);
    }
  });

  Deno.test(`${host}: a session keeps the rules that it first saw, and the person is told of a change`, async () => {
    await using project = await checkedProject(ONE_CHECK);
    const session = await project.session(host);
    assert.match((await session.write("packr.jsonc", { on_stop: "off" })).person, /packr.jsonc has changed/);
    project.remove("packr.jsonc");
    assert.match((await session.stop()).sentBack, /npm test/);
  });

  Deno.test(`${host}: rules that cannot be read are reported to the person, by their key`, async () => {
    await using project = await checkedProject({ checks: { test: { comand: "npm test" } } });
    const session = await project.session(host);
    assert.match((await session.start()).person, /RULES_INVALID.*comand/);
    assert.match((await session.stop()).person, /RULES_INVALID.*comand/);
  });
}
