// Whom the stop gate sends back, how often, and what it says when it cannot judge.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSentBack, assertSilent, bashTest as test, ONE_CHECK } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { cliJson } from "../support/program.ts";
import { HOSTS } from "../support/simulated_host.ts";

for (const host of HOSTS) {
  test(`${host}: another hook's block does not use up ours, which comes once for each prompt`, async () => {
    await using project = await checkedProject(ONE_CHECK);
    const session = await project.session(host);
    await session.write("src/code", "new");
    await session.shell("npm test");
    await assertSilent(session.stop());
    await session.write("src/test", "1");
    await assertSentBack(session.stop(true));
    for (const isActive of [true, false, true]) {
      await session.write("src/code", crypto.randomUUID());
      assert.equal((await session.stop(isActive)).sentBack, undefined);
    }
    await session.prompt();
    await session.write("src/code", "newest");
    await assertSentBack(session.stop(true));
  });
}

test("a session is not sent back for another session's edit, and that one is", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const [editor, bystander] = [await project.session("claude-code"), await project.session("codex")];
  await bystander.shell("python3 -c 'print(1)'");
  await editor.write("src/code", "new");
  assert.equal((await bystander.stop()).sentBack, undefined);
  await assertSentBack(editor.stop());
});

test("another session's edit does not excuse a session's own", async () => {
  const edits = [
    (session) => session.shell("echo mine > src/other"),
    (session) => session.shell("echo mine >> src/code"),
    (session) => session.write("src/code", "mine"),
  ];
  for (const edit of edits) {
    await using project = await checkedProject(ONE_CHECK);
    const [other, session] = [await project.session("claude-code"), await project.session("gemini")];
    await other.write("src/code", "theirs");
    await edit(session);
    await assertSentBack(session.stop());
  }
});

test("a turn that changed only documents is left alone", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  await session.write("README.md", "new");
  await assertSilent(session.stop());
});

test("a paused agent is not sent back", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  await session.write("src/code", "new");
  const { agents: [{ uuid }] } = await cliJson("agent", "list", ...project.where);
  await cliJson("agent", "pause", uuid, "--reason", "Wait", ...project.where);
  const { sentBack, person } = await session.stop();
  assert.equal(sentBack, undefined);
  assert.match(person, /unverified/);
});

for (const when of ["before the turn", "during the turn"]) {
  test(`the person is told at a stop that the files cannot be known, since ${when}`, async () => {
    await using project = await checkedProject(ONE_CHECK, { "huge": "" });
    // The file is sparse, and over the limit for one file.
    const grow = () => Deno.truncateSync(join(project.root, "huge"), 2 ** 30 + 1);
    if (when === "before the turn") grow();
    const session = await project.session("claude-code");
    await session.shell("echo 1 > src/test");
    grow();
    const { sentBack, person } = await session.stop();
    assert.equal(sentBack, undefined);
    assert.match(person, /unknown|cannot be known|1 GiB/);
  });
}
