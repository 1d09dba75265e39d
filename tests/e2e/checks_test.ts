// A project's checks through the real program: its hooks, its server and a person's commands.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { checkedProject, CHECKS } from "../support/checked_project.ts";
import { assertRefused, cli, cliJson, launch, open, scratch } from "../support/program.ts";
import { throughProgram } from "../support/simulated_host.ts";
import { tasksOn } from "../support/tasks.ts";

/** The task tool as the session's agent calls it, with the proof that the before-hook adds. */
async function tasksOf(host, server, where) {
  const event = { session_id: host.id, cwd: host.cwd, hook_event_name: "PreToolUse" };
  const answer = await throughProgram(where)(host.host, { ...event, ...host.mcpCall("packr", "task", {}) });
  return tasksOn(server, answer.hookSpecificOutput.updatedInput);
}

Deno.test("a task is done when its checks have passed, and no line, output or content is stored", async () => {
  await using project = await checkedProject({ checks: { test: CHECKS.test } }, { "src/key": "SECRET-CONTENT" });
  const { where, root, home } = project;
  const host = await project.session("claude-code", throughProgram(where));
  assert.match((await host.start()).agent, /test \(never\): "npm test"/);
  await using server = await open(launch(...where));
  const tasks = await tasksOf(host, server, where);
  const { mission_id: id } = await tasks.start({ title: "Mend it" });
  const finish = { summary: "All tests pass" };

  await host.write("src/test", "1");
  await host.shell("npm test | tail # SECRET-LINE");
  assert.match((await tasks.refused("CHECKS_NOT_PASSED", "finish", finish)).message, /"test" is unknown/);
  await host.shell("npm test # SECRET-LINE");
  assert.match((await tasks.refused("CHECKS_NOT_PASSED", "finish", finish)).message, /"test" failed/);
  assert.match((await runToEnd(launch("status", ...where), "", root)).stdout, /test +failed/);

  await host.write("src/test", "0");
  await host.write("tests/one.js", "weaker");
  await host.shell("npm test");
  const task = await tasks.finish(finish);
  assert.deepEqual([task.state, task.verified_by], ["done", "checks"]);
  assert.match((await cli("mission", "show", id, "--json", ...where)).stdout, /changed_tests.*tests\/one\.js/s);
  const { stdout: events } = await cli("journal", "export", ...where);
  assert.deepEqual(events.match(/(?<="observed":true,[^}]*"type":")test_\w+/g), ["test_failed", "test_passed"]);

  const stored = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  assert(stored.some(({ name }) => name.endsWith(".run")));
  for (const { parentPath, name } of stored) assert(!readFileSync(join(parentPath, name)).includes("SECRET"), name);
});

Deno.test("a task whose checks cannot pass goes to a person, with the reason", async () => {
  await using project = await checkedProject();
  const host = await project.session("claude-code");
  await using server = await open(launch(...project.where));
  const tasks = await tasksOf(host, server, project.where);
  const { mission_id: id } = await tasks.start({ title: "Mend it" });
  const task = await tasks.finish({ summary: "Done", unverified_reason: "The tests need a GPU" });
  assert.equal(task.state, "in_review");
  await cliJson("mission", "accept", id, ...project.where);
});

Deno.test("check status exits with 0 only while all have passed, and check record takes a person's word", async () => {
  await using project = await checkedProject();
  const where = ["--project", project.root, ...project.where];
  const status = async () => {
    const { code, stdout } = await cli("check", "status", "--json", ...where);
    return [code, ...JSON.parse(stdout).checks.map(({ state, changed_files }) => [state, ...changed_files].join())];
  };
  assert.deepEqual(await status(), [1, "never", "never"]);
  await cliJson("check", "record", "test", "--exit-code", "0", ...where);
  await cliJson("check", "record", "lint", "--exit-code", "2", ...where);
  assert.deepEqual(await status(), [1, "passed", "failed"]);
  await cliJson("check", "record", "lint", "--exit-code", "0", ...where);
  assert.deepEqual(await status(), [0, "passed", "passed"]);
  project.write({ "README.md": "new" });
  assert.deepEqual(await status(), [1, "likely,README.md", "passed"]);

  assertRefused(await cli("check", "record", "typo", "--exit-code", "0", ...where), "INVALID_ARGUMENTS");
  assertRefused(await cli("check", "status", "--project", scratch(), ...project.where), "RULES_NOT_FOUND");
  project.write({ "packr.jsonc": "{" });
  assertRefused(await cli("check", "status", ...where), "RULES_INVALID");
});
