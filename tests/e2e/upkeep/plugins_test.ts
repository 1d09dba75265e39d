import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { filesBelow } from "../../../src/platform/files.ts";
import { launchOf } from "../../../src/platform/program.ts";
import { settingsFile } from "../../support/governance.ts";
import { assertRefused, cli, cliJson, isWindows, open, paste, program, scratch } from "../../support/program.ts";
import { laterRelease } from "../../support/releases.ts";

const readJson = (...path) => JSON.parse(Deno.readTextFileSync(join(...path)));
const hooksOf = ({ path }) => readJson(path, "hooks/hooks.json").hooks;
const clientNamed = (name) => new Client({ name, version: "1" });
const currentProgram = (home) => join(home, "bin", basename(program()));

function serverOf({ host, path }) {
  return readJson(path, host === "gemini" ? "gemini-extension.json" : ".mcp.json").mcpServers.packr;
}

async function statusOf(server) {
  await using session = await open(server);
  return (await session.call("vibepackr.setup.status")).product_result.payload;
}

function startSession(hooks) {
  const event = JSON.stringify({ hook_event_name: "SessionStart", session_id: "one" });
  return paste(`echo '${event}' | ${hooks.SessionStart[0].hooks[0].command}`);
}

Deno.test("a plugin that a host copied before an upgrade runs the new release, and still enforces", async () => {
  const home = join(scratch(), "it's a site");
  const first = await cliJson("init", home, "--host", "codex", "--enforce");
  const added = await runToEnd(launchOf(currentProgram(home), ["init", home, "--host", "gemini", "--json"]));
  const { plugins, registration_path } = JSON.parse(added.stdout);
  assert.equal(registration_path, first.registration_path);
  const copies = plugins.map((plugin) => [serverOf(plugin), hooksOf(plugin)]);
  await using running = await open(serverOf(first.plugin));

  const later = laterRelease();
  const upgrade = await runToEnd(launchOf(later, ["init", home, "--from", registration_path, "--json"]));
  const second = JSON.parse(upgrade.stdout);
  Deno.removeSync(dirname(later), { recursive: true });
  assert.deepEqual(second.plugins.map(({ host, hooks, needs_reinstall }) => [host, hooks, needs_reinstall]), [
    ["codex", "enforcing", false],
    ["gemini", "advising", false],
  ]);
  assert.deepEqual(second.plugins.map((plugin) => [serverOf(plugin), hooksOf(plugin)]), copies);
  const [[server, hooks]] = copies;
  assert.notEqual(second.release_catalog_digest, first.release_catalog_digest);
  assert.equal((await statusOf(server)).release_catalog_digest, second.release_catalog_digest);
  if (!isWindows) assert.match(await startSession(hooks), /additionalContext/);
  assert.deepEqual((await running.call("missions")).missions, []);

  // Adding a host must not bring the earlier release back.
  assertRefused(await cli("init", home, "--host", "claude-code"), "OUTPUT_DIRECTORY_NOT_FRESH");
});

Deno.test("an upgrade that fails leaves the plugin on the old release, and can be run again", async () => {
  const home = join(scratch(), "site");
  const first = await cliJson("init", home, "--host", "claude-code");
  const server = serverOf(first.plugin);
  const upgrade = launchOf(laterRelease(), ["init", home, "--from", first.registration_path, "--json"]);
  Deno.removeSync(join(home, "plugins"), { recursive: true });
  Deno.writeTextFileSync(join(home, "plugins"), "in the way");
  assert.equal((await runToEnd(upgrade)).code, 1);
  assert.equal((await statusOf(server)).release_catalog_digest, first.release_catalog_digest);

  Deno.removeSync(join(home, "plugins"));
  const second = JSON.parse((await runToEnd(upgrade)).stdout);
  assert.doesNotMatch(second.warnings.join(), /newer than --from/);
  assert.equal((await statusOf(server)).release_catalog_digest, second.release_catalog_digest);
});

Deno.test("the current setup's registration is pinned, and its program verified", async () => {
  const home = join(scratch(), "site");
  const { plugin, registration_path } = await cliJson("init", home, "--host", "codex");
  Deno.writeTextFileSync(currentProgram(home), "\n", { append: true });
  if (program().endsWith(".js")) assertRefused(await runToEnd(serverOf(plugin)), "CATALOG_IDENTITY_OR_ALLOWLIST_DENY");
  Deno.writeTextFileSync(registration_path, "\n", { append: true });
  assertRefused(await cli("serve", "--installation", home), "REGISTRATION_DIGEST_DRIFT");
  Deno.writeTextFileSync(join(home, "current.json"), "{}");
  assertRefused(await cli("serve", "--installation", home), "REGISTRATION_DIGEST_DRIFT");
  assertRefused(await cli("serve", "--installation", scratch()), "WORKSPACE_NOT_FOUND");
});

Deno.test("init prints the host's commands, and asks for a reinstall when the hooks change", async () => {
  const home = join(scratch(), "site");
  const { stdout } = await cli("init", home, "--host", "codex");
  assert.match(stdout, /codex'? plugin add [^]*\/hooks[^]*approval_mode[^]*codex'? plugin remove/);
  assert.match(
    (await cli("init", home, "--host", "codex", "--enforce")).stdout,
    /afresh[^]*plugin remove[^]*plugin add/,
  );
  assert.equal((await cliJson("init", home, "--host", "codex")).plugin.hooks, "enforcing");
  assert.equal((await cliJson("init", home, "--host", "codex", "--no-enforce")).plugin.hooks, "advising");
});

Deno.test("the plugin and the instructions fit the enabled groups", async () => {
  const settings = settingsFile({ tool_groups: ["missions"] });
  const { plugin } = await cliJson(
    "init",
    join(scratch(), "site"),
    "--host",
    "gemini",
    "--settings",
    settings,
    "--profile",
    "full",
  );
  assert.deepEqual(filesBelow(plugin.path), [
    "LICENSE",
    "README.md",
    "gemini-extension.json",
    "hooks/hooks.json",
    "skills/packr-missions/SKILL.md",
    "skills/packr-setup/SKILL.md",
    "skills/packr-tasks/SKILL.md",
  ]);
  assert.match(Deno.readTextFileSync(join(plugin.path, "LICENSE")), /^MIT License/);
  assert.match(Deno.readTextFileSync(join(plugin.path, "README.md")), /--host gemini/);
  await using narrow = await open(serverOf(plugin));
  assert.match(narrow.client.getInstructions(), /snapshot/);
  assert.doesNotMatch(narrow.client.getInstructions(), /process_agent_update|vibepackr/);

  await using full = await open(readJson((await cliJson("init", join(scratch(), "site"))).descriptor_path));
  assert.match(full.client.getInstructions(), /template[^]*onboard[^]*operation_ref/);
  assert(full.client.getInstructions().length <= 1000);
});

Deno.test("a plugin, host-config and doctor keep the hooks, whichever groups are served", async () => {
  for (const group of ["missions", "adapter"]) {
    const home = join(scratch(), "site");
    const { plugin } = await cliJson(
      "init",
      home,
      "--host",
      "codex",
      "--settings",
      settingsFile({ tool_groups: [group] }),
    );
    assert.deepEqual([plugin.hooks, "Stop" in hooksOf(plugin)], ["advising", true]);
    if (!isWindows) assert.match(await startSession(hooksOf(plugin)), /^\{/);
    assert.match((await cli("host-config", "codex", "--installation", home)).stdout, /PreToolUse/);
    const { checks } = await cliJson("doctor", "--installation", home);
    assert(checks.some(({ name }) => name === "hooks codex"));
  }
});

Deno.test("doctor tells of a host that starts the server and runs no hook", { ignore: isWindows }, async () => {
  const home = join(scratch(), "site");
  const { plugin, workspace_root } = await cliJson("init", home, "--host", "codex");
  const hookChecks = async () =>
    (await cliJson("doctor", "--installation", home)).checks.filter(({ name }) => name.startsWith("hooks"));
  const [unused, ...others] = await hookChecks();
  assert.deepEqual([unused.name, unused.advice, others], ["hooks codex", undefined, []]);
  await using session = await open(serverOf(plugin), clientNamed("codex-mcp-client"));
  const [started] = await hookChecks();
  assert.match(started.detail + started.advice, /^never fired, but this host started the server.*not trusted/);

  await session.call("missions");
  const { code, stdout, stderr } = await cli("doctor", "--installation", home);
  assert.match(stdout, /WARNING +hooks codex +never fired, but/);
  assert.match(stderr, /not trusted/);
  assert.equal(code, 0);

  await startSession(hooksOf(plugin));
  const [working] = await hookChecks();
  assert.match(working.detail, /^last fired at 2\S+$/);
  assert.equal(working.advice, undefined);

  const yesterday = new Date(Date.now() - 86_400_000);
  Deno.utimeSync(join(workspace_root, ".packr/hosts/codex.hook"), yesterday, yesterday);
  assert.match((await hookChecks())[0].advice, /not trusted/);
});

Deno.test("a host that sends the whole tool list gets a compact plugin, unless it is told otherwise", async () => {
  const isCompact = async (host, ...more) => {
    const { plugin } = await cliJson("init", join(scratch(), "site"), "--host", host, ...more);
    return serverOf(plugin).args.includes("compact");
  };
  assert(await isCompact("gemini"));
  assert(!await isCompact("gemini", "--profile", "full"));
  assert(!await isCompact("gemini", "--settings", settingsFile({ tool_groups: ["adapter"] })));
  assert(!await isCompact("claude-code"));

  const { descriptor_path } = await cliJson("init", join(scratch(), "site"), "--host", "gemini");
  assert(!readJson(descriptor_path).args.includes("compact"));
});

Deno.test("Gemini CLI alone gets no output schemas, and no tool refuses the argument that it adds", async () => {
  const { plugin } = await cliJson("init", join(scratch(), "site"), "--host", "gemini", "--profile", "full");
  await using gemini = await open(serverOf(plugin), clientNamed("gemini-cli-mcp-client"));
  await using other = await open(serverOf(plugin));
  assert((await gemini.client.listTools()).tools.every(({ outputSchema }) => !outputSchema));
  const { tools } = await other.client.listTools();
  assert(tools.every(({ outputSchema }) => outputSchema));
  for (const { name } of tools) {
    const { body } = await gemini.send(name, { wait_for_previous: true });
    assert.doesNotMatch(JSON.stringify(body), /wait_for_previous/, name);
  }
});
