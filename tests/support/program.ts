import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { connect } from "../../scripts/driver/client.ts";
import { runToEnd } from "../../scripts/driver/command.ts";
import { Site } from "../../scripts/driver/site.ts";
import { runTool } from "../../scripts/project.ts";
import { launchOf } from "../../src/platform/program.ts";

export const isWindows = Deno.build.os === "windows";

/** The packaged program under test: the portable script or a compiled executable. */
export function program() {
  const path = Deno.env.get("PACKR_PROGRAM");
  assert(path, "Run the tests with `deno task test`, which builds the program under test");
  return path;
}

/** Its name holds a space, as real paths do. */
export function scratch() {
  return Deno.realPathSync(Deno.makeTempDirSync({ dir: Deno.env.get("PACKR_SCRATCH"), prefix: "a b" }));
}

/** Starts outside this repository, whose own checks would be inferred. */
export const launch = (...args) => ({ ...launchOf(program(), args), cwd: Deno.env.get("PACKR_SCRATCH") });
export const cli = (...args) => runToEnd(launch(...args));
export const newSite = (path = program()) => new Site(scratch(), path);

export async function cliJson(...args) {
  const { code, stdout, stderr } = await cli(...args, "--json");
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

/** A copy of the package that a test may damage. Returns the program's path. */
export function copyOfPackage() {
  const folder = join(scratch(), "package");
  cpSync(dirname(program()), folder, { recursive: true });
  return join(folder, basename(program()));
}

/** Lists the tools first, which makes the client check every result against its output schema. */
export async function open(launched, client = undefined) {
  const session = await connect(launched, client);
  await session.client.listTools();
  return session;
}

export const openWorkspace = (workspace = scratch(), ...args) => open(launch("--workspace", workspace, ...args));

export async function refusal(session, tool, args, code) {
  const { isError, body } = await session.send(tool, args);
  assert.equal(body.error?.code, code, JSON.stringify(body).slice(0, 600));
  assert(isError && body.error.message && body.error.next_action);
  return body.error;
}

export function assertRefused({ code, stdout, stderr }, errorCode) {
  assert.match(stderr, new RegExp(`^${errorCode}:`));
  assert.match(stderr, /^Next: /m);
  assert.doesNotMatch(stderr, /^\s+at /m);
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
}

/** For something that another process is about to do. */
export async function eventually(check) {
  for (let tries = 0; tries < 1500; tries++) {
    const result = await check();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  assert.fail(`never happened: ${check}`);
}

/** Runs a line as a person would paste it. Windows PowerShell 5 would drop the quotes inside an argument. */
export function paste(line) {
  const [shell, flag] = isWindows ? ["pwsh", "-Command"] : ["sh", "-c"];
  return runTool(shell, [flag, line]);
}
