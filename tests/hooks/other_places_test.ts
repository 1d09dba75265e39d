// Work that reaches beyond the session's own folder, or meets another session's.
import assert from "node:assert/strict";
import { join } from "node:path";
import { loadSetup } from "../../src/config/setup.ts";
import { findSessionAgent } from "../../src/workflows/agents/host_sessions.ts";
import { checksToPass } from "../../src/workflows/checks/task_checks.ts";
import { checkedProject, CHECKS } from "../support/checked_project.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { HOSTS, inProcess, SimulatedSession } from "../support/simulated_host.ts";

const ONE_CHECK = { checks: { test: CHECKS.test } };
const withPackage = () => checkedProject({}, { "web/packr.jsonc": ONE_CHECK, "web/sum.js": "1" });

Deno.test("a change in a project below the session's folder is gated, by an edit or by a line", async () => {
  const changes = [
    (session) => session.write("web/sum.js", "2"),
    (session) => session.shell("cd web && echo 2 > sum.js"),
  ];
  for (const host of HOSTS) {
    for (const change of changes) {
      await using project = await withPackage();
      const session = await project.session(host);
      await session.shell("cd web && touch ../elsewhere");
      assert.equal((await session.stop()).sentBack, undefined);
      const fresh = await project.session(host);
      await change(fresh);
      assert.match((await fresh.stop()).sentBack, /In .*web:/, host);
    }
  }
});

Deno.test("a Codex patch is of the projects that it names", async () => {
  await using project = await withPackage();
  const session = await project.session("codex");
  const command = "*** Begin Patch\n*** Update File: web/sum.js\n@@\n-1\n+2\n*** End Patch\n";
  const tool_response = "Exit code: 0\nWall time: 0 seconds\nOutput:\nDone";
  await session.send("PostToolUse", { tool_name: "apply_patch", tool_input: { command }, tool_response });
  assert.match((await session.stop()).sentBack, /In .*web:/);
});

Deno.test("a task needs the checks of another package that its session changed", async () => {
  for (const line of ["cd web && echo 2 > sum.js", "cd web && ls"]) {
    await using project = await checkedProject(ONE_CHECK, { ".git/HEAD": "", "web/packr.jsonc": ONE_CHECK });
    const session = await project.session("claude-code");
    await session.shell(line);
    const agent = await project.workspace.store.read((tx) =>
      findSessionAgent(tx, { host: "claude-code", session: session.id })
    );
    const toPass = await checksToPass(await loadSetup({ workspace: project.home }), agent, undefined);
    assert.equal(toPass.length, line.includes(">") ? 2 : 1);
  }
});

Deno.test("a file that another session writes during a run was not tested by it", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const [tester, writer] = [await project.session("claude-code"), await project.session("gemini")];
  const run = tester.shellCall("npm test");
  await tester.before(run);
  await new Promise((resolve) => setTimeout(resolve, 20));
  await writer.write("tests/new.js", "throw 1");
  await tester.exited(run, 0);
  assert.equal(await project.state(), "unknown");
});

Deno.test("a prompt in the middle of a turn does not hide its changes from the person", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const session = await project.session("claude-code");
  await session.write("src/code", "changed");
  for (const words of ["Wait", "That is enough"]) await session.prompt(words);
  const { sentBack, person } = await session.stop();
  assert.deepEqual([sentBack, person], [undefined, "packr: this turn's changes are unverified: test (never)."]);
});

Deno.test("a script is guarded from outside its project, by its path or after PowerShell enters it", async () => {
  await using project = await guardedProject(undefined, { "web/packr.jsonc": {} });
  const { root, workspace } = project;
  await (await project.session("claude-code")).shell("./deploy.sh prod");
  const [parent, name] = [join(root, ".."), root.split("/").at(-1)];
  for (
    const [folder, tool_name, command] of [
      [parent, "Bash", `'${name}/deploy.sh' prod`],
      [parent, "Bash", `bash "${root}/deploy.sh" prod`],
      [join(root, "web"), "Bash", "../deploy.sh prod"],
      [parent, "PowerShell", `Set-Location -Path '${name}'; ./deploy.sh prod`],
    ]
  ) {
    const session = new SimulatedSession("claude-code", folder, inProcess(workspace));
    const { denial } = await session.before({ ...session.shellCall(command), tool_name });
    assert.match(denial ?? "allowed", /^OPERATION_ALREADY_RAN/, command);
  }
});

Deno.test("a command that requires a check is denied after an edit in its own line", async () => {
  await using project = await guardedProject({ deploy: { command: "./deploy.sh", requires: ["test"] } });
  const session = await project.session("claude-code");
  await session.shell("npm test");
  for (const first of ["sed -i s/0/1/ src/test", "echo 1 > src/test", "git pull", "npm test", "./migrate.sh"]) {
    assert.match((await session.shell(`${first} && ./deploy.sh`)).denial, /^CHECKS_NOT_PASSED/, first);
  }
  for (const [place, first] of ["cd . && echo go", "export A=1", "ls >/dev/null"].entries()) {
    assert.equal((await session.shell(`${first} && bash -c './deploy.sh ${place}'`)).denial, undefined, first);
  }
});
