// Files that change between the start of a check's line and its end.
import assert from "node:assert/strict";
import { bashTest as test, ONE_CHECK } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { commitAll, git, GIT_ENV } from "../support/git.ts";

const FILES = { "lint.sh": "#!/bin/sh\n", "fmt.sh": "#!/bin/sh\necho tidy > src/code\n", "src/code": "1" };
const CHANGES = { "an edit": { "src/test": "1" }, "a new file": { "tests/new.js": "throw 1" } };

/** The line, then its state if a person changes files meanwhile. */
const LINES = [
  ["npm test", "unknown"],
  ["./lint.sh && npm test", "likely"],
  ["npm test && ./lint.sh", "likely"],
];

for (const [name, change] of Object.entries(CHANGES)) {
  test(`${name} during a line is likely only if another of its commands can have made it`, async () => {
    const found = [];
    for (const [line] of LINES) {
      await using project = await checkedProject(ONE_CHECK, FILES);
      await (await project.session("claude-code")).shell(line, { last: () => project.write(change) });
      found.push([line, await project.state()]);
    }
    assert.deepEqual(found, LINES);
  });

  test(`${name} during a line is unknown if another session's hook shows who made it`, async () => {
    for (const [line] of LINES) {
      await using project = await checkedProject(ONE_CHECK, FILES);
      const [tester, writer] = [await project.session("codex"), await project.session("claude-code")];
      await tester.shell(line, { last: () => writer.write(...Object.entries(change)[0]) });
      assert.equal(await project.state(), "unknown", line);
    }
  });
}

test("a formatter before the check leaves it likely, and passed once it has nothing to change", async () => {
  const fmt = "#!/bin/sh\ngrep -q tidy src/code || echo tidy > src/code\n";
  await using project = await checkedProject(ONE_CHECK, { ...FILES, "fmt.sh": fmt });
  const session = await project.session("gemini");
  for (const state of ["likely", "passed"]) {
    await session.shell("./fmt.sh && npm test");
    assert.equal(await project.state(), state);
  }
});

test("a plain edit after the check is unknown", async () => {
  const edits = ["echo 1 > src/test", "sed -i.old s/0/1/ src/test", "cp src/code src/test", "mv src/code src/test"];
  for (const line of [...edits, "git stash"].map((edit) => `./fmt.sh && npm test && ${edit}`)) {
    await using project = await checkedProject(ONE_CHECK, FILES);
    commitAll(project.root);
    const session = Object.assign(await project.session("claude-code"), { env: GIT_ENV });
    assert.equal((await session.shell(line)).exitCode, 0);
    assert.equal(await project.state(), "unknown", line);
  }
});

/** What breaks the check, and the stash that hides it. */
const STASHES = {
  "an edit": [(project) => project.write({ "src/test": "1" }), "stash"],
  "a new file": [(project) => project.write({ "extra.sh": "exit 1" }), "stash -u"],
  "a removal": [(project) => project.remove("src/test"), "stash"],
};

for (const [name, [breakIt, stash]] of Object.entries(STASHES)) {
  test(`a run is no pass if somebody stashes ${name} and pops it meanwhile`, async () => {
    for (const writer of ["person", "session", "session whose line has not ended"]) {
      await using project = await checkedProject(ONE_CHECK, FILES);
      commitAll(project.root);
      breakIt(project);
      const [tester, other] = [await project.session("claude-code"), await project.session("codex")];
      other.env = GIT_ENV;
      const act = (words) =>
        writer === "session" ? other.shell(`git ${words}`) : git(project.root, ...words.split(" "));
      if (writer.endsWith("not ended")) await other.before(other.shellCall(`git ${stash}; ./lint.sh; git stash pop`));
      const { exitCode } = await tester.shell("npm test", { first: () => act(stash), last: () => act("stash pop") });
      assert.deepEqual([exitCode, await project.state()], [0, "unknown"], writer);
    }
  });
}

test("an edit that is undone before the line ends is still a change", async () => {
  for (const [line, state] of LINES) {
    await using project = await checkedProject(ONE_CHECK, { ...FILES, "src/test": "1" });
    const [first, last] = ["0", "1"].map((code) => () => project.write({ "src/test": code }));
    await (await project.session("claude-code")).shell(line, { first, last });
    assert.match(await project.state(), new RegExp(`^(unknown|${state})$`), line);
  }
});

test("another session that only reads, or writes what is ignored, does not spoil a pass", async () => {
  await using project = await checkedProject(ONE_CHECK, { ...FILES, ".gitignore": "ignored\n", "ignored/a": "1" });
  const [tester, other] = [await project.session("claude-code"), await project.session("gemini")];
  await tester.shell("npm test", {
    first: () => other.shell("cat src/test"),
    last: () => other.write("ignored/a", "2"),
  });
  assert.equal(await project.state(), "passed");
});

test("a check's own output is likely when it is first seen, and does not spoil the next pass", async () => {
  for (const path of ["coverage/lcov.info", "test.log"]) {
    await using project = await checkedProject(ONE_CHECK, { "extra.sh": `mkdir -p coverage; echo $$ > ${path}` });
    const session = await project.session("claude-code");
    for (const state of ["likely", "passed"]) {
      await session.shell("npm test");
      assert.equal(await project.state(), state, path);
    }
  }
});

test("a source file that was added during one run is not exempt in later ones", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  await session.shell("npm test", { last: () => project.write({ "src/new.js": "0" }) });
  for (const content of ["1", "2", "3"]) {
    await session.shell("npm test", { last: () => project.write({ "src/new.js": content }) });
    assert.equal(await project.state(), "unknown", content);
  }
  await session.shell("npm test");
  assert.equal(await project.state(), "passed");
  project.write({ "src/new.js": "4" });
  assert.equal(await project.state(), "stale");
});

test("a check's output may go to a log, but not over a source file", async () => {
  await using project = await checkedProject(ONE_CHECK);
  await (await project.session("claude-code")).shell("npm test > tests/one.js");
  assert.equal(await project.state(), "unknown");
});

test("what Git put back is not taken for an output that is written again", async () => {
  await using project = await checkedProject(ONE_CHECK, { "extra.sh": "date +%N > run.log", "run.log": "" });
  commitAll(project.root);
  const session = await project.session("claude-code");
  for (let run = 0; run < 2; run++) await session.shell("npm test");
  assert.equal(await project.state(), "passed");
  await session.shell("npm test", { last: () => ["push", "pop"].forEach((step) => git(project.root, "stash", step)) });
  assert.equal(await project.state(), "unknown");
});

test("a failure on files that cannot be read leaves no earlier pass standing", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  await session.shell("npm test");
  await session.shell("truncate -s 2G huge; true");
  const call = session.shellCall("npm test");
  await session.before(call);
  await session.exited(call, 1);
  project.remove("huge");
  assert.equal(await project.state(), "unknown");
});

test("an ending that is reported again says nothing of later files, and is no new change", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  const call = session.shellCall("npm test");
  await session.before(call);
  await session.exited(call, 0);
  await session.stop();
  project.write({ "src/test": "1" });
  assert.equal((await session.exited(call, 0)).agent, "");
  assert.equal(await project.state(), "stale");
  assert.equal((await session.stop()).sentBack, undefined);
});

test("an edit that failed does not make the person's changes the agent's", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  const edit = { tool_name: "Edit", tool_input: { file_path: `${project.root}/src/test` }, tool_use_id: "edit" };
  await session.send("PostToolUseFailure", { ...edit, error: "No such text" });
  project.write({ "src/test": "1" });
  assert.equal((await session.stop()).sentBack, undefined);
});
