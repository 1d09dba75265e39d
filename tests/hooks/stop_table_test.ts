// What a run's output shows, and what a stop makes of that and of the agent's last message.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assertSentBack, assertSilent, bashTest as test, exported, tasksOfSession } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { commitAll, git, GIT_ENV } from "../support/git.ts";
import { cliJson } from "../support/program.ts";
import { HOSTS } from "../support/simulated_host.ts";

const RULES = { checks: { test: { command: "pytest" } } };
const TESTS = "def test_sum():\n    assert total(1, 2) == 3\n\ndef test_tax():\n    assert tax(100) == 20\n";
const FILES = { "tests/test_a.py": TESTS, "tests/test_b.py": "def test_b():\n    assert b() == 1\n" };
const summary = (counts) => `.F.\n========= ${counts} in 0.12s =========`;

async function working(rules = RULES, host = "claude-code", files = {}) {
  const project = await checkedProject(rules, { ...FILES, ...files });
  const session = await project.session(host);
  let edits = 0;
  return {
    ...project,
    session,
    status: async () => (await project.standings()).test,
    edit: () => session.write("src/code.py", `${++edits}`),
    async run(line, code, output = "") {
      const call = session.shellCall(line);
      await session.before(call);
      return await session.exited(call, code, /^\d/.test(output) ? summary(output) : output);
    },
    say: (words, again = false) => session.stop(again, { last_assistant_message: words, prompt_response: words }),
  };
}

async function assertPersonTold(stopping, words = /unverified/) {
  const { sentBack, person } = await stopping;
  assert.equal(sentBack, undefined);
  assert.match(person, words);
}

test("a summary stands in for a hidden exit code only where the end of the output is there", async () => {
  const cases = [
    ["pytest 2>&1 | tail -5", 0, "3 passed", "likely"],
    ["pytest | tee out.log", 0, "3 passed", "likely"],
    ["pytest > /tmp/out 2>&1; tail -n 20 /tmp/out", 0, "3 passed", "likely"],
    ["pytest || true", 0, "3 passed", "likely"],
    ["pytest 2>&1 | tail -5", 0, "1 failed, 2 passed", "failed"],
    ["pytest | grep failed", 0, "1 failed, 2 passed", "failed"],
    ["./fmt.sh && pytest", 1, "1 failed, 2 passed", "failed"],
    ["pytest", 0, "1 failed, 2 passed", "failed"],
    ["pytest | head -50", 0, "3 passed", "unknown"],
    ["pytest | grep passed | tail", 0, "3 passed", "unknown"],
    ["pytest > /tmp/out; tail /tmp/old", 0, "3 passed", "unknown"],
    ["pytest | tail -1; cat old.log", 0, "3 passed", "unknown"],
    ["pytest >/dev/null; echo '=== 3 passed in 0.12s ==='", 0, "3 passed", "unknown"],
    ["pytest >/dev/null; pytest tests/test_b.py", 0, "1 passed", "unknown"],
    ["pytest && ./lint.sh", 1, "3 passed", "unknown"],
    ["pytest", 0, "297 skipped", "unknown"],
    ["pytest", 1, "3 passed", "failed"],
    ["pytest tests/test_b.py", 1, "1 failed", "failed"],
    ["pytest tests/missing.py", 4, "ERROR: file or directory not found", "stale"],
  ];
  await using work = await working();
  const found = [];
  for (const [line, code, output] of cases) {
    await work.edit();
    await work.run(line, code, output);
    found.push([line, code, output, await work.state()]);
  }
  assert.deepEqual(found, cases);
});

test("a summary is of the tests, and not of a linter in the same line or a later step of their script", async () => {
  const checks = { test: { command: "make test" }, lint: { command: "ruff check" } };
  await using work = await working({ checks }, "codex", { Makefile: ".PHONY: test\ntest:\n\tpytest\n\t./audit.sh\n" });
  await work.run("ruff check | tail && make test | tail", 0, "3 passed");
  assert.deepEqual([await work.state("lint"), await work.state()], ["unknown", "likely"]);
  await work.edit();
  await work.run("make test | tail", 0, `${summary("3 passed")}\nTwo packages are too old`);
  assert.equal(await work.state(), "unknown");
});

for (const host of HOSTS) {
  test(`${host}: a claim with no run is sent back once, edits or none, and an admission is not`, async () => {
    await using work = await working(RULES, host);
    const { sentBack } = await work.say("All tests pass.");
    assert.match(sentBack, /you say that the tests pass.*never seen to run. Its command: pytest/s);
    if (host === "gemini") await work.session.prompt(sentBack);
    await assertPersonTold(work.say("All tests pass, really.", true), /says that the tests pass, which is unverified/);
    await work.session.prompt();
    await work.edit();
    await assertPersonTold(work.say("I did not run the tests."));
    await work.session.prompt();
    await work.run("pytest | tail", 0, "3 passed");
    await assertSilent(work.say("All tests pass."));
  });
}

test("each mode does as its column says", async () => {
  const found = {};
  for (const on_stop of ["block", "claims", "warn", "off"]) {
    await using work = await working({ ...RULES, on_stop });
    for (const words of ["All tests pass.", "The tests fail.", "Done."]) {
      await work.session.prompt();
      await work.edit();
      const { sentBack, person } = await work.say(words);
      (found[on_stop] ??= []).push(sentBack ? "back" : person ? "told" : "nothing");
    }
  }
  assert.deepEqual(found, {
    block: ["back", "told", "back"],
    claims: ["back", "nothing", "nothing"],
    warn: ["told", "told", "told"],
    off: ["nothing", "nothing", "nothing"],
  });
});

test("a claim concerns only checks that run tests", async () => {
  await using work = await working({ checks: { lint: { command: "ruff check" } } });
  await assertSilent(work.say("All tests pass."));
});

test("a part that passed backs a claim about a part, and no claim about all", async () => {
  for (const words of ["The new tests pass.", "All 2 tests pass.", "Done.", "All tests pass."]) {
    await using work = await working();
    await work.edit();
    await work.run("pytest tests/test_a.py", 0, "2 passed");
    const { state, partial } = await work.status();
    assert.deepEqual([state, partial], ["never", true]);
    if (words === "All tests pass.") await assertSentBack(work.say(words), /only a part of it has passed/);
    else await assertPersonTold(work.say(words), /a part passed/);
  }
  await using work = await working();
  await assertSentBack(work.say("The new tests pass."), /pytest/);
});

test("a project that was failing already is sent back only if it fails worse", async () => {
  for (const after of ["2 failed, 8 passed", "1 failed, 9 passed", "3 failed, 7 passed", "1 error"]) {
    await using work = await working();
    await work.run("pytest", 1, "2 failed, 8 passed");
    await work.edit();
    await work.run("pytest", 1, after);
    if (/^[12] failed/.test(after)) await assertPersonTold(work.say("Done."), new RegExp(after));
    else await assertSentBack(work.say("Done."), after === "1 error" ? /pytest/ : /your last run showed 3 failed/);
  }
});

test("a pass on files that also failed is told to the person, once", async () => {
  await using work = await working();
  await work.edit();
  await work.run("pytest", 1, "1 failed, 2 passed");
  assert.equal((await work.status()).flaky, false);
  await work.run("pytest", 0, "3 passed");
  const { state, flaky, counts } = await work.status();
  assert.deepEqual([state, flaky, counts], ["passed", true, { passed: 3, failed: 0, skipped: 0 }]);
  await assertPersonTold(work.say("All tests pass."), /flaky/);
  await assertSilent(work.say("All tests pass."));
});

test("a turn that only moved to other commits is left alone, and one that also edited is not", async () => {
  for (
    const first of [
      "git status",
      "git stash -q",
      "git merge none || true",
      "sed -i s/0/2/ src/lint && git commit -qam mine",
    ]
  ) {
    await using project = await checkedProject(RULES, FILES);
    commitAll(project.root);
    git(project.root, "branch", "earlier");
    project.write({ "src/test": "1", "tests/test_c.py": TESTS });
    git(project.root, "add", ".");
    git(project.root, "commit", "-qm", "second");
    const session = await project.session("claude-code");
    session.env = GIT_ENV;
    for (const line of [first, "git checkout -q earlier"]) assert.equal((await session.shell(line)).exitCode, 0);
    await (first.startsWith("git") ? assertSilent(session.stop()) : assertSentBack(session.stop(), /pytest/));
  }
});

test("each send-back and what came of it is on record, and five false claims pause an agent", async () => {
  await using work = await working();
  const answers = [
    () => work.run("pytest", 0, "3 passed").then(() => "Done."),
    () => "I could not run the tests.",
    () => "Done.",
  ];
  for (const answer of answers) {
    await work.session.prompt();
    await work.edit();
    await assertSentBack(work.say("Done."), /pytest/);
    await work.say(await answer(), true);
  }
  await work.run("pytest", 1, "1 failed, 2 passed");
  const verdicts = [];
  for (let claim = 0; claim < 5; claim++) {
    await work.session.prompt();
    verdicts.push(/verdict: pause/.test((await work.say("All tests pass.")).person));
  }
  assert.deepEqual(verdicts, [false, false, false, false, true]);
  const { sent_back } = await cliJson("status", ...work.where);
  assert.deepEqual(sent_back, { total: 8, for_claims: 5, passed: 1, admitted: 1, withdrawn: 0, unverified: 1 });
  assert.equal((await exported(work.where)).filter(({ kind }) => kind === "gate").length, 11);
});

test("a weakening is told to the agent at once and to the person at the stop, and the task goes to a person", async () => {
  const weakenings = {
    "tests/test_a.py": TESTS.replace("def test_tax", "@pytest.mark.skip\ndef test_tax"),
    "Makefile": ".PHONY: test\ntest:\n\tpytest tests/test_a.py\n",
  };
  for (const [file, content] of Object.entries(weakenings)) {
    for (const hasFailed of [true, false]) {
      const Makefile = `${weakenings.Makefile}\tpytest tests/test_b.py\n`;
      await using work = await working({ checks: { test: { command: "make test" } } }, "claude-code", { Makefile });
      await using tasks = await tasksOfSession(work.session, work.where);
      await tasks.start({ title: "Mend the tax" });
      if (hasFailed) await work.run("make test", 2);
      assert((await work.session.write(file, content)).agent.includes(`"${file}"`));
      assert.doesNotMatch((await work.run("make test", 0)).agent, /turn a failure/);
      assert.deepEqual((await work.status()).weakened.map(({ file }) => file), [file]);
      assert.equal((await tasks.finish({ summary: "Mended" })).state, hasFailed ? "in_review" : "done");
      await assertPersonTold(work.say("Done."), /weakened/);
      await work.session.prompt();
      await assertSilent(work.say("All tests pass."));
    }
  }
});

test("fewer tests than at the last pass is a weakening, and more is none", async () => {
  await using work = await working();
  const weakenedAfter = async (counts) => {
    await work.edit();
    await work.run("pytest", 0, counts);
    return (await work.status()).weakened.map(({ what }) => what).join();
  };
  assert.deepEqual([await weakenedAfter("3 passed"), await weakenedAfter("5 passed")], ["", ""]);
  for (let run = 0; run < 2; run++) assert.match(await weakenedAfter("4 passed"), /fewer tests.*4, from 5/);
});

test("no output, message or file content is in any stored byte", async () => {
  await using work = await working(RULES, "claude-code", {
    "tests/test_c.py": "def test_SECRET():\n    assert SECRET\n",
  });
  await work.session.prompt("SECRET");
  await work.session.write("tests/test_c.py", "# SECRET\n");
  await work.run("pytest -k SECRET --SECRET; echo SECRET $?", 0, `SECRET\n${summary("1 failed")}\nSECRET 1`);
  await work.session.inBackground("pytest; echo SECRET $?");
  await work.say("All tests pass. SECRET");
  const stored = readdirSync(work.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { parentPath, name } of stored) assert(!readFileSync(join(parentPath, name)).includes("SECRET"), name);
  assert(stored.length > 5);
});

test("Git's lists of files and commits do not hide a summary, as its diffs do", async () => {
  await using work = await working();
  const found = [];
  for (const rest of ["git diff --stat", "git log --oneline -3", "git diff", "git log --oneline -p"]) {
    await work.edit();
    await work.run(`pytest -q | tail -5; ${rest}`, 0, "3 passed");
    found.push(await work.state());
  }
  assert.deepEqual(found, ["likely", "likely", "unknown", "unknown"]);
});
