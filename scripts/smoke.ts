// Sets a packaged program up as an administrator would. It then carries a mission to its end, and a task whose check
// the hooks see fail and pass. The program may be built for another platform, with an emulator in front of it.
import assert from "node:assert/strict";
import { join } from "node:path";
import type { HostConfiguration } from "../src/install/hosts/configuration.ts";
import type { Launch } from "../src/platform/program.ts";
import { connect, type Session } from "./driver/client.ts";
import { type Finished, runToEnd } from "./driver/command.ts";
import { HookedAgent } from "./driver/hooked_agent.ts";
import { completeMission } from "./driver/missions.ts";
import { writePrivate } from "./driver/site.ts";
import { PROJECT_ROOT, runTool } from "./project.ts";

const split = Deno.args.length - 1;
const [runner, program] = [Deno.args.slice(0, split), Deno.args[split]];
if (!program || program === "--help") {
  console.error("Usage: deno task smoke [EMULATOR [ARGUMENT]...] /absolute/path/to/PROGRAM");
  Deno.exit(program ? 0 : 2);
}

/** An emulator on a busy machine can take longer to start the server than a client usually waits. */
const PATIENCE_MS = 600_000;

const RULES = { checks: { test: { command: "npm test" } }, once: { deploy: { command: "./deploy.sh" } } };

const folder = Deno.makeTempDirSync({ prefix: "packr smoke " });
const project = join(folder, "project");

function launch(words: string[]): Launch {
  const [command, ...args] = [...runner, ...words];
  return { command: command as string, args };
}

function attempt(...args: string[]): Promise<Finished> {
  return runToEnd(launch([program as string, ...args]), "", folder);
}

async function run(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await attempt(...args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** Returns the project's path as the program spells it, which under Wine is not as we do. */
async function assertCheckIs(state: string, where: string[]): Promise<string> {
  const { code, stdout, stderr } = await attempt("check", "status", "--project", "project", "--json", ...where);
  assert(stdout, stderr);
  const status = JSON.parse(stdout) as { project: string; checks: { state: string }[] };
  assert.deepEqual([status.checks[0]?.state, code], [state, state === "passed" ? 0 : 1], stdout + stderr);
  return status.project;
}

async function completeCheckedTask(session: Session, where: string[]): Promise<void> {
  writePrivate(join(project, "packr.jsonc"), JSON.stringify(RULES));
  const root = await assertCheckIs("never", where);
  const agent = new HookedAgent(session, launch([program as string, "hook", ...where]), root);
  await agent.start("hooked");
  await agent.call("task", { action: "start", title: "Mend the code" });
  const finish = { action: "finish", summary: "The tests pass." };
  await agent.shell("npm test", 1);
  await assertCheckIs("failed", where);
  await assert.rejects(agent.call("task", finish), /CHECKS_NOT_PASSED/);

  writePrivate(join(project, "src", "code.js"), "// Mended");
  await agent.shell("npm test", 0);
  await assertCheckIs("passed", where);
  assert.equal((await agent.call("task", finish)).state, "done");
  writePrivate(join(project, "src", "code.js"), "// Changed again");
  await assertCheckIs("stale", where);

  await agent.shell("./deploy.sh", 0);
  assert.match(await run("operations", "list", ...where), /once:deploy/);
}

/** The program makes it in a checkout with Windows's line ends. This source verifies it here, in one without. */
async function carryReceipt(where: string[]): Promise<void> {
  const [origin, checkout] = [join(folder, "origin"), join(folder, "checkout")];
  const git = (...args: string[]): Promise<unknown> =>
    runTool("git", ["-c", "user.name=smoke", "-c", "user.email=smoke@example.com", "-C", origin, ...args]);
  writePrivate(join(origin, "packr.jsonc"), JSON.stringify(RULES, null, 2));
  writePrivate(join(origin, "src", "zürich.js"), "one\ntwo\n");
  for (const args of [["init", "-q"], ["add", "."], ["commit", "-qm", "First"]]) await git(...args);
  await git("clone", "-q", "-c", "core.autocrlf=true", ".", checkout);
  await git("-C", checkout, "gc", "-q");
  await run("check", "record", "test", "--exit-code", "0", "--project", "checkout", ...where);
  const receipt = await run("check", "receipt", "--markdown", "--project", "checkout", ...where);
  assert.match(receipt, /On commit `\w+`:/);
  const verify = ["run", "-A", join(PROJECT_ROOT, "main.ts"), "check", "verify", "--project", origin];
  const { code, stdout, stderr } = await runToEnd({ command: Deno.execPath(), args: verify }, receipt, PROJECT_ROOT);
  assert.equal(code, 0, stdout + stderr);
}

try {
  const setup = JSON.parse(await run("init", "site", "--host", "cursor", "--json")) as {
    registration_path: string;
    host_config: HostConfiguration;
  };
  const where = ["--registration", setup.registration_path];
  console.log(await run("doctor", ...where));
  const { command, args } = setup.host_config.server;
  await using session = await connect(launch([command, ...args]), undefined, PATIENCE_MS);
  await session.call("onboard", { name: "smoke" });
  assert.equal((await completeMission(session, "smoke")).decision, "complete");
  console.log("A mission is complete.");
  await completeCheckedTask(session, where);
  console.log("A task is done. The hooks saw its check fail and pass, and `check status` agreed.");
  await carryReceipt(where);
  console.log("Its receipt verifies in a checkout with other line ends.");
  console.log(await run("journal", "verify", ...where));
} finally {
  Deno.removeSync(folder, { recursive: true });
}
