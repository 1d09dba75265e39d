import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { HOOK_HOST_NAMES } from "../../../src/hosts/hosts.ts";
import { exported } from "../../support/check_outcomes.ts";
import { guardedProject } from "../../support/guarded_project.ts";
import { assertRefused, cli, cliJson, isWindows, scratch } from "../../support/program.ts";
import { treeOf } from "../../support/releases.ts";
import { throughProgram, writeFiles } from "../../support/simulated_host.ts";

Deno.test("the installed copy removes itself, and init then finds the record", { ignore: isWindows }, async () => {
  const home = join(scratch(), "site");
  const where = ["--installation", home];
  for (const host of HOOK_HOST_NAMES) await cliJson("init", home, "--host", host);
  await using project = await guardedProject();
  const session = await project.session("claude-code", throughProgram(where));
  await session.shell("./deploy.sh prod");
  const command = join(home, "bin/packr-agent-mcp");
  assert.match((await session.shell(`'${command}' uninstall '${home}'`)).denial, /^OPERATOR_APPROVAL_REQUIRED/);
  const events = await exported(where);
  const caches = join(home, "workspace/.packr/projects");
  const [key] = readdirSync(caches);
  assert(existsSync(join(caches, key, "tree")));

  const { code, stdout, stderr } = await runToEnd({ command, args: ["uninstall", home] });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /record +.*workspace.\.packr\n[^]*claude plugin uninstall[^]*gemini extensions uninstall/);
  assert.deepEqual(readdirSync(home).sort(), [".lock", "current.json", "setup-1", "workspace"]);
  assert.deepEqual(readdirSync(join(caches, key)).sort(), ["once", "rules"]);
  assert.equal((await cli("uninstall", home)).stdout, stdout);

  assert.match((await cli("init", home)).stdout, /claude plugin install/);
  assert.deepEqual(await exported(where), events);
  const later = await project.session("claude-code", throughProgram(where));
  assert.match((await later.shell("./deploy.sh prod")).denial, /^OPERATION_ALREADY_RAN/);
});

Deno.test("uninstall leaves what init did not write, and names it", async () => {
  const home = join(scratch(), "site");
  const { program_path, plugin } = await cliJson("init", home, "--host", "claude-code");
  const folders = [
    dirname(program_path),
    join(plugin.path, "skills/mine"),
    join(home, "bin"),
    join(home, "releases/x"),
  ];
  for (const folder of [home, ...folders]) writeFiles(folder, { "notes.txt": "mine" });
  const { left } = await cliJson("uninstall", home);
  assert.deepEqual(left.sort(), folders.map((folder) => join(folder, "notes.txt")).sort());
  assert(existsSync(join(home, "notes.txt")));
  await cliJson("init", home);
  assert.equal((await cli("doctor", "--installation", home)).code, 0);
});

Deno.test("uninstall refuses a folder that is no installation", async () => {
  const folder = scratch();
  writeFiles(folder, { "bin/packr-agent-mcp": "mine", "plugins/codex/.mcp.json": "{}" });
  const before = treeOf(folder);
  for (const path of [folder, join(folder, "absent")]) {
    assertRefused(await cli("uninstall", path), "WORKSPACE_NOT_FOUND");
  }
  assert.deepEqual(treeOf(folder), before);
});
