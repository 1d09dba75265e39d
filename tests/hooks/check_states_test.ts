// What is proof of a pass, what is only a good sign, and what is neither.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSilent, bashTest as test, ONE_CHECK, statusOf, tasksOfSession } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { commitAll } from "../support/git.ts";
import { scratch } from "../support/program.ts";
import { writeFiles } from "../support/simulated_host.ts";

async function stateAfter(line, files = {}, rules = ONE_CHECK) {
  await using project = await checkedProject(rules, files);
  await (await project.session("claude-code")).shell(line);
  return await project.state();
}

test("a run in a folder that the line does not show is no pass", async () => {
  for (const line of ['cd "$(echo src)" && npm test', "cd missing; cd ..; cd src; cd ..; npm test"]) {
    assert.match(await stateAfter(line), /^(unknown|never)$/, line);
  }
});

test("a run whose start was not seen is no pass", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  await session.exited(session.shellCall("npm test"), 0);
  assert.equal(await project.state(), "unknown");
});

test("a check that matches no file cannot pass", async () => {
  const rules = { checks: { test: { command: "npm test", files: ["source/**"] } } };
  assert.equal(await stateAfter("npm test", {}, rules), "unknown");
});

test("a check whose command, files or report has changed does not keep its pass", async () => {
  const declared = { command: "npm test", files: ["src/**"] };
  await using project = await checkedProject({ checks: { test: declared } });
  await (await project.session("claude-code")).shell("npm test");
  for (const change of [{ command: "npm run lint" }, { files: ["src/*"] }, { report: "junit.xml" }, {}]) {
    project.write({ "packr.jsonc": { checks: { test: { ...declared, ...change } } } });
    assert.equal(await project.state(), Object.keys(change).length > 0 ? "never" : "passed", JSON.stringify(change));
  }
});

test("an exit code that the line prints itself is a good sign only if it is the check's, and 0", async () => {
  for (const line of ['npm test; echo "exit: $?"', 'npm test | tail -1; echo "exit: ${PIPESTATUS[0]}"']) {
    assert.match(await stateAfter(line), /^(passed|likely)$/, line);
    assert.match(await stateAfter(line, { "src/test": "1", "extra.sh": "echo exit: 0" }), /^(failed|unknown)$/, line);
  }
  assert.equal(await stateAfter('npm test | tail -1; echo "exit: $?"', { "src/test": "1" }), "unknown");
});

test("a hidden exit code, with output that is cut or filtered, is unknown", async () => {
  for (const line of ["npm test | head -1", "npm test | grep OUT"]) {
    assert.equal(await stateAfter(line), "unknown", line);
  }
});

test("a report of passes is only likely where the exit code is hidden", async () => {
  const rules = { checks: { test: { command: "npm test", report: "junit.xml" } } };
  const files = { "extra.sh": `echo '<testsuite><testcase name="a"/></testsuite>' > junit.xml` };
  assert.equal(await stateAfter("npm test", files, rules), "passed");
  // A suite that does not load is left out of the report, and shows only in the exit code.
  assert.equal(await stateAfter("npm test | tail", { ...files, "src/test": "1" }, rules), "likely");
});

test("a pass is likely while only documents have changed since", async () => {
  await using project = await checkedProject(ONE_CHECK);
  await (await project.session("claude-code")).shell("npm test");
  for (const path of ["README.md", "docs/a.rst", "docs/b.adoc", "docs/logo.png", "LICENSE"]) {
    project.write({ [path]: "new" });
    const { state, cause } = (await project.standings()).test;
    assert.deepEqual([state, Boolean(cause)], ["likely", true], path);
  }
  for (const path of ["requirements.txt", "docs/conf.py"]) {
    project.write({ [path]: "new" });
    assert.equal(await project.state(), "stale", path);
    project.remove(path);
  }
});

test("a change of documents does not make a failure likely, nor bring back the pass before it", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  await session.shell("npm test");
  project.write({ "README.md": "second" });
  const call = session.shellCall("npm test");
  await session.before(call);
  await session.exited(call, 1);
  assert.equal(await project.state(), "failed");
  project.write({ "README.md": "third" });
  assert.match(await project.state(), /^(stale|failed)$/);
});

test("a document that a check's files name on purpose is not excused", async () => {
  for (const pattern of ["README.md", "*.md"]) {
    await using project = await checkedProject({
      checks: { test: { command: "npm test", files: ["src/**", pattern] } },
    });
    await (await project.session("claude-code")).shell("npm test");
    project.write({ "README.md": "new" });
    assert.equal(await project.state(), "stale", pattern);
  }
});

test("an edit to a sibling package leaves a pass likely, unless the check says which files count", async () => {
  await using project = await checkedProject({}, {
    "web/packr.jsonc": { checks: { test: { command: "sh test.sh" } } },
    "api/packr.jsonc": { checks: { test: { command: "sh test.sh", files: ["*.sh"] } } },
    ...{ "web/test.sh": "", "api/test.sh": "", "lib/sum.js": "1" },
  });
  project.remove("packr.jsonc");
  commitAll(project.root);
  const session = await project.session("claude-code");
  for (const name of ["web", "api"]) await session.shell(`cd ${name} && sh test.sh`);
  const stateOf = async (name) => (await statusOf(join(project.root, name), project.where)).state;
  assert.equal(await stateOf("web"), "passed");
  project.write({ "lib/sum.js": "2" });
  assert.deepEqual(await Promise.all(["web", "api"].map(stateOf)), ["likely", "passed"]);
});

test("a link that leads outside the project counts by its target's content, unless it is ignored", async () => {
  const outside = scratch();
  writeFiles(outside, { "file": "1", "folder/file": "1", "ignored": "1" });
  await using project = await checkedProject(ONE_CHECK, { ".gitignore": "ignored\n" });
  for (const name of ["file", "folder", "ignored"]) Deno.symlinkSync(join(outside, name), join(project.root, name));
  await (await project.session("claude-code")).shell("npm test");
  for (const [path, state] of [["ignored", "passed"], ["file", "stale"], ["folder/file", "stale"]]) {
    writeFiles(outside, { [path]: "2" });
    assert.equal(await project.state(), state, path);
    writeFiles(outside, { [path]: "1" });
    assert.equal(await project.state(), "passed", path);
  }
});

test("the folders of other version control systems are left out", async () => {
  await using project = await checkedProject(ONE_CHECK);
  await (await project.session("claude-code")).shell("npm test");
  project.write({ ".jj/repo/op": "1", ".hg/dirstate": "1" });
  assert.equal(await project.state(), "passed");
});

test("likely quiets the stop gate, and satisfies no task, no deploy and no exit code", async () => {
  const once = { deploy: { command: "./deploy.sh", requires: ["test"] } };
  const scripts = { "deploy.sh": "#!/bin/sh\n", "lint.sh": "#!/bin/sh\n" };
  await using project = await checkedProject({ ...ONE_CHECK, once }, scripts);
  const session = await project.session("claude-code");
  await using tasks = await tasksOfSession(session, project.where);
  await tasks.start({ title: "Mend it" });
  await session.write("src/code", "new");
  await session.shell("./lint.sh && npm test", { last: () => project.write({ "src/test": "1" }) });

  assert.deepEqual(await statusOf(project.root, project.where), { code: 1, state: "likely" });
  await tasks.refused("CHECKS_NOT_PASSED", "finish", { summary: "Done" });
  assert.match((await session.shell("./deploy.sh")).denial, /^CHECKS_NOT_PASSED/);
  await assertSilent(session.stop());

  await session.write("src/test", "0");
  await session.shell("npm test");
  assert.equal((await session.shell("./deploy.sh")).denial, undefined);
  assert.equal((await tasks.finish({ summary: "Done" })).verified_by, "checks");
});
