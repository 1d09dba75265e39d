import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { isInCache } from "../../../src/install/runtime.ts";
import { compareVersions } from "../../../src/install/setups.ts";
import { filesBelow } from "../../../src/platform/files.ts";
import { launchOf } from "../../../src/platform/program.ts";
import { settingsFile } from "../../support/governance.ts";
import { assertRefused, cli, cliJson, isWindows, program, scratch } from "../../support/program.ts";
import { SEED } from "../../support/random.ts";
import { laterRelease, treeOf } from "../../support/releases.ts";

const readJson = (...path) => JSON.parse(Deno.readTextFileSync(join(...path)));
const initFrom = (path, ...args) => runToEnd(launchOf(path, ["init", ...args]));
const versionsIn = (home) => readdirSync(join(home, "releases")).map((name) => name.split("-")[0]).sort();

async function upgraded(path, ...args) {
  const { code, stdout, stderr } = await initFrom(path, ...args, "--json");
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

Deno.test("with nothing new, init writes no file, and says what to do next", async () => {
  const home = join(scratch(), "site");
  const options = ["--host", "codex", "--enforce", "--input", `a=${settingsFile({})}`, "--repository", scratch()];
  options.push("--settings", settingsFile({ policy: { preset: "strict" } }), "--workspace", scratch());
  assert.match((await cli("init", home, ...options)).stdout, /\nNext: install the plugin.* doctor .*\n$/);
  const stamps = () => filesBelow(home).map((name) => [name, Deno.statSync(join(home, name)).mtime]);
  const before = stamps();
  for (const again of [options, []]) {
    assert.match((await cli("init", home, ...again)).stdout, /^Already registered[^]*\nNext: check with.*\n$/);
  }
  assert.deepEqual(stamps(), before);
});

Deno.test("new options make a new setup from the current one, but not with another record", async () => {
  const home = join(scratch(), "site");
  const first = await cliJson("init", home, "--input", `a=${settingsFile({})}`, "--host", "codex");
  const second = await cliJson("init", home, "--settings", settingsFile({ tool_groups: ["missions"] }));
  assert.deepEqual([second.is_new_setup, second.input_ids], [true, ["a"]]);
  assert(!existsSync(join(first.plugin.path, "skills/packr-adapter")));
  assertRefused(await cli("init", home, "--workspace", scratch()), "SETUP_REQUEST_INVALID");

  const back = () => cliJson("init", home, "--from", first.registration_path);
  assert.match((await back()).warnings.join(), /newer than --from/);
  assert.equal((await back()).registration_path, join(home, "setup-3/registration.json"));
  assert.deepEqual(readJson(home, "setup-3/registration.json"), readJson(first.registration_path));
});

Deno.test("a newer package upgrades, two releases are kept, and going back takes a flag", async () => {
  const home = join(scratch(), "site");
  const { host_config, version } = await cliJson("init", home, "--host", "cursor");
  Deno.mkdirSync(join(home, "releases/mine"));
  const [nine, ten] = [laterRelease("9.0.0"), laterRelease("10.0.0")];
  await upgraded(nine, home);
  assert.deepEqual(versionsIn(home), [version, "9.0.0", "mine"]);
  const { warnings, program_path } = await upgraded(ten, home);
  assert.deepEqual(versionsIn(home), ["10.0.0", "9.0.0", "mine"]);
  assert.match(warnings.join(), /^Removed /);
  assert.equal(Deno.statSync(program_path).ino, Deno.statSync(join(home, "bin", basename(program()))).ino);
  assert.equal((await runToEnd(host_config.server)).code, 0, "The pasted entry went with its release");

  const before = treeOf(home);
  assertRefused(await initFrom(nine, home), "OUTPUT_DIRECTORY_NOT_FRESH");
  assertRefused(
    await cli("init", home, "--from", join(home, "setup-1/registration.json")),
    "OUTPUT_DIRECTORY_NOT_FRESH",
  );
  assert.deepEqual(treeOf(home), before);
  assert.equal((await upgraded(nine, home, "--downgrade")).version, "9.0.0");
});

Deno.test("another build of one version is installed, and the one that it replaced is then refused", async () => {
  const home = join(scratch(), "site");
  const { version } = await cliJson("init", home);
  assert((await upgraded(laterRelease(version), home)).is_new_setup);
  assertRefused(await cli("init", home), "OUTPUT_DIRECTORY_NOT_FRESH");
});

Deno.test("init mends a damaged program, and the short command runs it", { ignore: isWindows }, async () => {
  const home = join(scratch(), "it's a $site");
  const { command_path } = await cliJson("init", home);
  assert.equal(command_path, join(home, "bin/packr-agent-mcp"));
  Deno.writeTextFileSync(join(home, "bin", basename(program())), "damaged");
  assert.equal((await cliJson("init", home)).is_new_setup, false);
  const { code, stderr } = await runToEnd({ command: command_path, args: ["doctor", "--installation", home] });
  assert.equal(code, 0, stderr);
});

Deno.test("an upgrade keeps a Deno that lasts in the hooks' command", {
  ignore: isWindows || !Deno.env.get("PACKR_PROGRAM")?.endsWith(".js"),
}, async () => {
  const home = join(scratch(), "site");
  await cliJson("init", home, "--host", "codex");
  // Any file that is there stands for a Deno that an earlier release named.
  const current = readJson(home, "current.json");
  const launch = { ...current.launch, command: "/bin/sh" };
  Deno.writeTextFileSync(join(home, "current.json"), JSON.stringify({ ...current, launch }));
  assert.deepEqual((await upgraded(laterRelease(), home)).warnings, []);
  assert.deepEqual(readJson(home, "current.json").launch, launch);
});

Deno.test("a Deno in a cache is told from one that lasts", () => {
  const cached = [
    "/home/a/.npm/_npx/1f/node_modules/deno/deno",
    "C:\\Users\\a\\AppData\\Local\\npm-cache\\x\\deno.exe",
    "/Users/a/Library/Caches/x/deno",
    "/opt/homebrew/Cellar/deno/2.9.6/bin/deno",
  ];
  assert.deepEqual([...cached, "/usr/bin/deno", "/home/a/.deno/bin/deno"].filter(isInCache), cached);
});

Deno.test("versions are ordered by their numbers, and a candidate comes before its release", () => {
  const version = fc.tuple(fc.nat(12), fc.nat(12), fc.nat(120), fc.nat(12));
  const text = ([major, minor, patch, candidate]) =>
    `${major}.${minor}.${patch}${candidate < 11 ? `-rc.${candidate}` : ""}`;
  const rank = ([major, minor, patch, candidate]) => major * 1e9 + minor * 1e6 + patch * 1e3 + Math.min(candidate, 11);
  fc.assert(
    fc.property(version, version, fc.nat(3), (a, other, shared) => {
      const b = [...a.slice(0, shared), ...other.slice(shared)];
      assert.equal(compareVersions(text(a), text(b)), Math.sign(rank(a) - rank(b)));
    }),
    { seed: SEED },
  );
});
