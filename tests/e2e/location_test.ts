import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename, join } from "node:path";
import { launchOf } from "../../src/platform/program.ts";
import { agentOn } from "../support/governance.ts";
import { cli, cliJson, isWindows, open, openWorkspace, program, scratch } from "../support/program.ts";

function runIn(cwd, args, { env = {}, path = program() } = {}) {
  const launch = launchOf(path, args);
  const options = { cwd, env: { ...Deno.env.toObject(), PACKR_WORKSPACE: "", ...env }, encoding: "utf8" };
  return spawnSync(launch.command, launch.args, options);
}

async function workspaceWith(...names) {
  const folder = scratch();
  await using session = await openWorkspace(folder);
  for (const name of names) await agentOn(session, name);
  return folder;
}

Deno.test("a person's command finds its workspace by flag, variable, folder or installation, in that order", async () => {
  const [flagged, named, near] = await Promise.all(["flagged", "named", "near"].map((name) => workspaceWith(name)));
  const deep = join(near, "src", "deep");
  Deno.mkdirSync(deep, { recursive: true });
  const site = join(scratch(), "site");
  await cliJson("init", site);
  const path = join(site, "bin", basename(program()));
  {
    await using session = await open(launchOf(path, ["--installation", site]));
    await agentOn(session, "installed");
  }
  const found = (cwd, flags, env) => {
    const { stdout, stderr } = runIn(cwd, ["agent", "list", "--json", ...flags], { env, path });
    const { name } = JSON.parse(stdout).agents[0];
    const warning = /^.* is not this installation's workspace.*\n/m;
    assert.equal(warning.test(stderr), name !== "installed");
    return [name, stderr.replace(warning, "").replace(/ \([^(]*\)\.\n$/, "")];
  };
  const env = { PACKR_WORKSPACE: named };
  assert.deepEqual(found(deep, ["--workspace", flagged], env), ["flagged", ""]);
  assert.deepEqual(found(deep, [], env), ["named", `Using the workspace ${named}`]);
  assert.deepEqual(found(deep, [], {}), ["near", `Using the workspace ${near}`]);
  assert.deepEqual(found(scratch(), [], {}), ["installed", ""]);
  runIn(scratch(), ["agent", "pause", "installed"], { path });
  const [{ command }] = JSON.parse(runIn(scratch(), ["status", "--json"], { path }).stdout).attention;
  if (!isWindows) assert(command.startsWith(`'${site}/bin/packr-agent-mcp' agent resume`), command);

  const { status, stdout, stderr } = runIn(scratch(), ["agent", "list"]);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /^No workspace was found.*\nNext: .*--workspace.*PACKR_WORKSPACE/);
  assert.equal(runIn(deep, ["serve"], { env }).status, 2);
});

Deno.test("a table lines up wide text, and has no colour in a pipe", async () => {
  const widths = { "plain": 5, "日本語の名前": 12, "👩‍💻 ❤️": 5, "e\u0301te\u0301": 3 };
  const { stdout } = await cli("agent", "list", "--workspace", await workspaceWith(...Object.keys(widths)));
  assert.match(stdout, /^ID {8}NAME {10}STATUS/);
  for (const [name, width] of Object.entries(widths)) {
    assert(stdout.includes(`  ${name}${" ".repeat(14 - width)}active  proceed  0 `), stdout);
  }
});
