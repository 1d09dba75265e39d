// Each way to get the program ends in an installation that needs neither its source nor npm's cache.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { runToEnd } from "../../scripts/driver/command.ts";
import { completeMission, completeTask } from "../../scripts/driver/missions.ts";
import { PROJECT_ROOT, runTool } from "../../scripts/project.ts";
import { assertSentBack } from "../support/check_outcomes.ts";
import { open, scratch } from "../support/program.ts";
import { SimulatedSession, writeFiles } from "../support/simulated_host.ts";

const INIT = ["init", "packr", "--host", "claude-code"];
const DENO = ["npx", "-y", "deno@2.9.6"];

/** The documented command that runs the program from a Git URL. */
const fromGit = (url) => ["npx", "-y", "--allow-git=root", "--package", url, "packr-agent-mcp"];

const readJson = (...path) => JSON.parse(Deno.readTextFileSync(join(...path)));
const { denoDir } = JSON.parse(await runTool(Deno.execPath(), ["info", "--json"]));
const registry = (await runTool("npm", ["config", "get", "registry"])).trim();

/** A person with an empty home, and npm's cache in it. A build shares only this machine's Deno packages. */
function newcomer() {
  const home = scratch();
  const cache = join(home, ".npm");
  const env = [`HOME=${home}`, `npm_config_cache=${cache}`, `npm_config_registry=${registry}`, `DENO_DIR=${denoDir}`];
  return { home, cache, type: (words, cwd = home) => runTool("env", [...env, ...words], cwd) };
}

/** Deletes the cache and the source, and then does only what the plugin tells a host to do. */
async function worksAlone({ home, cache }, source) {
  for (const folder of [cache, source]) Deno.removeSync(folder, { recursive: true });
  const plugin = join(home, "packr/plugins/claude-code");
  const { hooks } = readJson(plugin, "hooks/hooks.json");
  const { command } = hooks.SessionStart[0].hooks[0];
  const hook = async (_host, event) => {
    const { stdout, stderr } = await runToEnd(
      { command: "env", args: [`HOME=${home}`, "sh", "-c", command] },
      JSON.stringify(event),
    );
    assert(stdout, stderr);
    return JSON.parse(stdout);
  };
  const project = scratch();
  writeFiles(project, { "package.json": '{ "scripts": { "test": "node --test" } }', "sum.test.js": "" });
  const session = new SimulatedSession("claude-code", project, hook);
  session.env = { HOME: scratch() };
  await session.start();
  await session.prompt();
  await session.write("sum.test.js", 'require("node:test")("adds", () => require("node:assert").equal(1 + 1, 3));');
  await session.shell("npm test 2>&1 | tail -n 12");
  await assertSentBack(session.stop(false, { last_assistant_message: "All tests pass." }), /failed/);

  await using server = await open(readJson(plugin, ".mcp.json").mcpServers.packr);
  assert.equal((await server.call("vibepackr.setup.status")).product_result.payload.identity, "verified");
  assert.equal((await completeMission(server, "installed")).decision, "complete");
  const mission_id = await completeTask(server, "Try the install");
  const shown = await runTool(join(home, "packr/bin/packr-agent-mcp"), ["mission", "show", mission_id, "--json"], home);
  assert.equal(JSON.parse(shown).state, "done");
}

async function freshClone() {
  const repository = scratch();
  cpSync(PROJECT_ROOT, repository, {
    recursive: true,
    filter: (path) => !/^(\.git|dist|node_modules)$/.test(basename(path)),
  });
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Source"]]) {
    await runTool("git", args, repository);
  }
  return repository;
}

Deno.test("the archive and the npm tarball each install, and catch a false claim", async () => {
  const [out, extracted] = [scratch(), scratch()];
  await runTool(Deno.execPath(), ["task", "build", "--out", out]);
  const { archive, bundle } = readJson(out, "RELEASE.json").targets.portable;
  await runTool("tar", ["-xzf", join(out, archive), "--strip-components=1"], extracted);
  const [first, second] = [newcomer(), newcomer()];
  await first.type([...DENO, "run", "--no-config", "-A", join(extracted, "packr-agent-mcp.js"), ...INIT]);
  await worksAlone(first, extracted);
  await second.type(["npx", "-y", "--package", join(out, bundle), "packr-agent-mcp", ...INIT]);
  await worksAlone(second, out);
});

Deno.test("so does a Git URL", async () => {
  const [person, repository] = [newcomer(), await freshClone()];
  await person.type([...fromGit(`git+${pathToFileURL(repository)}`), ...INIT]);
  await worksAlone(person, repository);
});

Deno.test("so does the setup task in a fresh clone, and a second run changes nothing", async () => {
  const [person, repository] = [newcomer(), await freshClone()];
  const setUp = (...more) => person.type([...DENO, "task", "setup", ...more, "--host", "claude-code"], repository);
  assert.match(await setUp(), /claude plugin install/);
  assert.match(await setUp(join(person.home, "packr")), /^Already registered/);
  await worksAlone(person, repository);
});
