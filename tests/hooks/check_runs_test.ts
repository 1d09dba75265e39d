// Which lines count as a run of a check, and what each shows, in every host's events.
import assert from "node:assert/strict";
import { join } from "node:path";
import { checkedProject, CHECKS } from "../support/checked_project.ts";
import { isWindows } from "../support/program.ts";
import { HOSTS } from "../support/simulated_host.ts";

/** The line, then the state of `test` when it would pass, and when it would fail. */
const LINES = [
  ...["npm test", "npm test 2>&1", "npm test > log", "time npm test", "timeout 60 npm test", "bash -c 'npm test'"]
    .map((line) => [line, "passed", "failed"]),
  ["cd src && cd .. && npm test", "passed", "failed"],
  ["npm run lint && npm test", "passed", "unknown"],
  ["set -o pipefail; npm test | tail", "passed", "unknown"],
  ...["npm test | tail", "npm test || true", "npm test; echo done", "npm test &"]
    .map((line) => [line, "unknown", "unknown"]),
  ...[
    "npm test -- one.test.js",
    "SKIP=1 npm test",
    "cd src && npm test",
    'echo "npm test"',
    'grep "npm test" README.md',
  ]
    .map((line) => [line, "stale", "stale"]),
];

const report = (cases: string) => `mkdir -p out; echo '<testsuite>${cases}</testsuite>' > out/junit.xml`;
const PASSING = '<testcase name="a"/>';
const FAILING = '<testcase name="a"><failure/></testcase>';

for (const host of isWindows ? [] : HOSTS) {
  Deno.test(`${host}: each kind of line counts as the manual says`, async () => {
    await using project = await checkedProject();
    const session = await project.session(host);
    const found = [];
    for (const [line] of LINES) {
      const row = [line];
      for (const code of ["0", "1"]) {
        project.write({ "src/test": code, "src/fresh": line });
        const told = await session.shell(line);
        row.push(await project.state());
        const isTold = row.at(-1) === "unknown" || line.startsWith("SKIP");
        assert.equal(/does not count.*Its command: npm test/.test(told.agent), isTold, line);
      }
      found.push(row);
    }
    assert.deepEqual(found, LINES);
  });

  Deno.test(`${host}: a chain passes both checks, and its failure fails neither`, async () => {
    await using project = await checkedProject();
    const session = await project.session(host);
    await session.shell("npm lint && npm test");
    assert.deepEqual([await project.state("lint"), await project.state()], ["passed", "passed"]);
    project.write({ "src/lint": "1" });
    await session.shell("npm run lint && npm test");
    assert.deepEqual([await project.state("lint"), await project.state()], ["unknown", "unknown"]);
  });

  Deno.test(`${host}: a run in the background or cut short is unknown, and a refused one is no run`, async () => {
    for (const [ending, state] of [["leftRunning", "unknown"], ["timedOut", "unknown"], ["refused", "never"]]) {
      await using project = await checkedProject();
      const session = await project.session(host);
      const call = session.shellCall("npm test");
      await session.before(call);
      const told = await session[ending](call);
      assert.equal(await project.state(), state, ending);
      const willCount = ending === "leftRunning" ? host !== "gemini" : host === "codex";
      assert.match(told.agent, state === "never" ? /^$/ : willCount ? /will count/ : /in the foreground/, ending);
    }
  });

  Deno.test(`${host}: the state follows the files' content`, async () => {
    await using project = await checkedProject(undefined, { ".gitignore": "ignored\n" });
    const session = await project.session(host);
    assert.equal(await project.state(), "never");
    await session.shell("npm run lint && npm test");
    await session.shell("touch src/test; echo x > ignored; npm test | tail");
    assert.equal(await project.state(), "passed");

    await session.shell("sed -i.old s/npm/NPM/ README.md");
    const { test, lint } = await project.standings();
    assert.deepEqual([test.state, test.changed_files, lint.state], ["stale", ["README.md", "README.md.old"], "passed"]);
    await session.shell("mv README.md.old README.md");
    assert.equal(await project.state(), "passed");

    const flaky = session.shellCall("npm test");
    await session.before(flaky);
    await session.exited(flaky, 1);
    assert.equal(await project.state(), "failed");
  });

  Deno.test(`${host}: a run is tied to the files at its end`, async () => {
    const stateAfter = async (line, files = {}) => {
      await using project = await checkedProject(undefined, files);
      await (await project.session(host)).shell(line);
      return await project.state();
    };
    assert.equal(await stateAfter("npm test", { "extra.sh": "echo 2 > tests/one.js" }), "unknown");
    assert.equal(await stateAfter("npm test", { "extra.sh": "echo 2 > coverage" }), "likely");
    assert.equal(await stateAfter("echo 2 > tests/one.js && npm test"), "likely");
    assert.equal(await stateAfter("npm test && echo 1 > src/test"), "unknown");
    assert.equal(await stateAfter("echo 2 > README.md && npm test && echo 1 > src/test"), "unknown");
    assert.equal(await stateAfter("echo 2 > README.md | npm test"), "unknown");
    const undone = "printf 0 > src/test && npm test && printf 1 > src/test";
    assert.equal(await stateAfter(undone, { "src/test": "1" }), "unknown");
  });

  Deno.test(`${host}: a report that was written during the run decides`, async () => {
    await using project = await checkedProject({ checks: { test: { command: "npm test", report: "out/junit.xml" } } });
    const session = await project.session(host);
    const stateAfter = async (line, script, code) => {
      project.write({ "extra.sh": script, "src/test": code, "src/fresh": line });
      await session.shell(line);
      return await project.state();
    };
    assert.equal(await stateAfter("npm test | tail", report(PASSING), "0"), "likely");
    assert.equal(await stateAfter("npm test | tail", "# The old report is left lying.", "0"), "unknown");
    assert.equal(await stateAfter("npm test | tail", report(FAILING), "1"), "failed");
    assert.equal(await stateAfter("npm test", report(FAILING), "0"), "failed");
    assert.equal(await stateAfter("npm test", report(PASSING), "1"), "failed");
    assert.equal(await stateAfter("npm test", report(""), "0"), "unknown");
    assert.equal(await stateAfter(`npm test; ${report(PASSING)}`, report(FAILING), "1"), "unknown");
  });

  Deno.test(`${host}: tests that changed since the session started are listed with the pass, in JSON only`, async () => {
    await using project = await checkedProject({ checks: { test: CHECKS.test } }, { "tests/two.js": "2" });
    const session = await project.session(host);
    await session.write("tests/one.js", "weaker");
    await session.write("tests/new.js", "new");
    project.remove("tests/two.js");
    assert.equal((await session.shell("npm test")).person, "");
    assert.deepEqual((await project.standings()).test.changed_tests, ["tests/one.js", "tests/two.js"]);
    assert.equal((await session.stop()).sentBack, undefined);
  });
}

Deno.test({ name: "a stash around a run tested other files", ignore: isWindows }, async () => {
  await using project = await checkedProject();
  const session = await project.session("claude-code");
  await session.shell("git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first");
  project.write({ "src/test": "1" });
  const stash = "git -c user.name=a -c user.email=a@example.com stash";
  assert.equal((await session.shell(`${stash} && npm test && git stash pop`)).exitCode, 0);
  assert.equal(await project.state(), "unknown");
});

Deno.test({ name: "a call that is no check does not read the project's files", ignore: isWindows }, async () => {
  await using project = await checkedProject();
  const session = await project.session("claude-code");
  const projects = join(project.home, ".packr", "projects");
  const cache = join(projects, [...Deno.readDirSync(projects)][0].name, "tree");
  Deno.removeSync(cache, { recursive: true });
  await session.write("src/new", "x");
  await session.shell('ls; echo "npm test"');
  assert.throws(() => Deno.statSync(cache), Deno.errors.NotFound);
  await session.shell("npm test");
  assert(Deno.statSync(cache).isDirectory);
});
