// An installation that the last release made is upgraded by one command.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { completeMission } from "../../scripts/driver/missions.ts";
import { Postgres } from "../../scripts/driver/postgres.ts";
import { settingsFile } from "../support/governance.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { assertRefused, cli, cliJson, isWindows, open, scratch } from "../support/program.ts";
import { HOSTS } from "../support/simulated_host.ts";
import { buildReleased } from "./released.ts";

const released = await buildReleased("f8d79cc");
const test = (name, fn) => Deno.test({ name, fn, ignore: isWindows || !released });

async function digests(run, where) {
  const { code, stdout, stderr } = await run("journal", "export", ...where);
  assert.equal(code, 0, stderr);
  return stdout.trim().split("\n").map((line) => JSON.parse(line).digest);
}

async function upgradesWhole(...options) {
  const home = join(scratch(), "site");
  const where = ["--installation", home];
  for (const [index, host] of HOSTS.entries()) {
    assert.equal((await released.cli("init", home, "--host", host, ...index === 0 ? options : [])).code, 0);
  }
  // The command lines that the hosts have copied.
  const { launch } = JSON.parse(Deno.readTextFileSync(join(home, "current.json")));
  const copied = (...args) => ({ command: launch.command, args: [...launch.args, ...args, ...where] });
  const hook = async (host, event) =>
    JSON.parse((await runToEnd(copied("hook", "--host", host), JSON.stringify(event))).stdout);
  await using project = await guardedProject();
  await (await project.session("claude-code", hook)).shell("./deploy.sh prod");
  {
    await using old = await open(copied("serve"));
    await completeMission(old, "before");
  }
  const written = await digests(released.cli, where);

  const upgrade = await cliJson("init", home);
  assert.deepEqual(upgrade.plugins.map(({ host }) => host), HOSTS);
  assert(Deno.statSync(upgrade.backup_path).size > 0);
  const hasChanged = JSON.parse(Deno.readTextFileSync(join(home, "current.json"))).launch.command !== launch.command;
  assert.equal(/command had to change/.test(upgrade.warnings.join()), hasChanged);
  assert.deepEqual(await digests(cli, where), written);
  assert((await cliJson("journal", "verify", ...where)).ok);
  {
    await using server = await open(copied("serve"));
    const { release_catalog_digest } = (await server.call("vibepackr.setup.status")).product_result.payload;
    assert.equal(release_catalog_digest, upgrade.release_catalog_digest);
    assert.deepEqual((await server.call("missions")).missions.map(({ decision }) => decision), ["complete"]);
  }
  assert.match(
    (await (await project.session("codex", hook)).shell("./deploy.sh prod")).denial,
    /^OPERATION_ALREADY_RAN/,
  );
  assertRefused(await released.cli("init", home, "--host", "codex"), "OUTPUT_DIRECTORY_NOT_FRESH");

  const kept = await digests(cli, where);
  assert.deepEqual((await cliJson("uninstall", home)).left, []);
  await cliJson("init", home);
  assert.deepEqual(await digests(cli, where), kept);
  return home;
}

test("on SQLite, its record opens whole, and the copied commands run the new release", () => upgradesWhole());

test("and on PostgreSQL", async () => {
  await using postgres = await (await Postgres.create()).start();
  const home = await upgradesWhole("--settings", postgres.settings("fleet"));
  assertRefused(await cli("init", home, "--settings", settingsFile({})), "SETTINGS_INVALID");
});

test("it can be removed without an upgrade", async () => {
  const home = join(scratch(), "site");
  for (const host of HOSTS) await released.cli("init", home, "--host", host);
  assert.deepEqual((await cliJson("uninstall", home)).hosts.map(({ host }) => host), HOSTS);
  assert.deepEqual(readdirSync(home).sort(), [".lock", "current.json", "setup-1", "workspace"]);
});
