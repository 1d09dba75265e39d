// A linked worktree is a project of its own, wherever it lies.
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  assertSentBack,
  assertSilent,
  bashTest as test,
  ONE_CHECK,
  statusOf,
  tasksOfSession,
} from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { commitAll, git } from "../support/git.ts";
import { scratch } from "../support/program.ts";
import { inProcess, SimulatedSession } from "../support/simulated_host.ts";

function addWorktree({ root }, path) {
  git(root, "worktree", "add", "-q", path, "-b", "work");
  return path;
}

async function sessionIn(folder, { workspace }) {
  const session = new SimulatedSession("claude-code", folder, inProcess(workspace));
  await session.start();
  await session.prompt();
  return session;
}

const PLACES = {
  "an ignored folder": ({ root }) => join(root, ".claude/worktrees/feature"),
  "a folder outside": () => join(scratch(), "feature"),
};

for (const [name, placeIn] of Object.entries(PLACES)) {
  test(`a worktree with no rules, in ${name}, takes the repository's for its own files`, async () => {
    await using project = await checkedProject(ONE_CHECK, { ".gitignore": ".claude/\n" });
    commitAll(project.root, "packr.jsonc");
    const session = await sessionIn(addWorktree(project, placeIn(project)), project);
    await session.write("src/test", "1");
    await session.shell("npm test");
    await assertSentBack(session.stop(false, { last_assistant_message: "All is well." }), /failed.*npm test/s);
    await session.write("src/test", "0\n");
    await session.shell("npm test");
    await assertSilent(session.stop(true));
    assert.match(await project.state(), /^(never|stale)$/);
  });
}

test("a pass in the main checkout does not finish a task that was done in a worktree", async () => {
  await using project = await checkedProject(ONE_CHECK, { ".gitignore": ".claude/\n" });
  const { root, where } = project;
  commitAll(root, "packr.jsonc");
  const worktree = addWorktree(project, join(root, ".claude/worktrees/feature"));
  const session = await sessionIn(worktree, project);
  await using tasks = await tasksOfSession(session, where);
  await tasks.start({ title: "Mend it" });
  await session.write("src/test", "1");
  await session.shell("npm test");

  await session.shell(`cd '${root}'`, { last: () => session.cwd = root });
  await session.shell("npm test");
  assert.equal(await project.state(), "passed");
  await tasks.refused("CHECKS_NOT_PASSED", "finish", { summary: "Done" });
  assert.deepEqual(await statusOf(worktree, where), { code: 1, state: "failed" });
});

for (const [code, outcome] of [["0", "passes"], ["1", "fails"]]) {
  test(`a worktree inside the checkout is none of its files, when a subagent's check ${outcome} there`, async () => {
    await using project = await checkedProject(ONE_CHECK);
    commitAll(project.root);
    const session = await project.session("claude-code");
    await session.shell("npm test");
    assert.equal((await session.shell("git worktree add .worktrees/fix -b fix")).exitCode, 0);
    assert.equal(await project.state(), "passed");
    const subagent = await session.subagent(join(project.root, ".worktrees/fix"));
    await subagent.write("src/test", `${code}\n`);
    await subagent.shell("npm test");
    await subagent.finish();
    assert.equal(await project.state(), "passed");
    await (code === "0" ? assertSilent(session.stop()) : assertSentBack(session.stop(), /\.worktrees\/fix/));
  });
}

test("a submodule's files still count", async () => {
  await using project = await checkedProject(ONE_CHECK);
  await using library = await checkedProject({});
  for (const { root } of [project, library]) commitAll(root);
  git(project.root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib");
  await (await project.session("claude-code")).shell("npm test");
  assert.equal(await project.state(), "passed");
  project.write({ "lib/src/test": "1" });
  assert.equal(await project.state(), "stale");
});
