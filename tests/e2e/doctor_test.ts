import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { launch, scratch } from "../support/program.ts";
import { writeFiles } from "../support/simulated_host.ts";

async function doctorIn(files) {
  const [project, workspace] = [scratch(), scratch()];
  writeFiles(project, files);
  const { code, stdout } = await runToEnd(
    { ...launch("doctor", "--workspace", workspace, "--json"), cwd: project },
    "",
    project,
  );
  assert.deepEqual([code, [...Deno.readDirSync(workspace)]], [0, []]);
  const lines = JSON.parse(stdout).checks.map((
    { name, detail },
  ) => [name, detail.replaceAll(join(project, "/"), "./")]);
  return Object.fromEntries(lines);
}

Deno.test("doctor plays a false claim through the engine, and says which checks are in force and why", async () => {
  const node = { "package.json": { scripts: { test: "node --test" } }, "a.test.js": "" };
  const rules = {
    checks: { unit: { command: "pytest" } },
    once: { deploy: { command: "./deploy.sh" } },
    on_stop: "off",
  };
  const [bare, inferred, declared] = await Promise.all([{}, node, { ...node, "packr.jsonc": rules }].map(doctorIn));
  assert.equal(bare.gate, "a false claim that the tests pass was sent back, and a true one was not");
  assert.match(bare.checks, /^none: .* none can be inferred$/);
  assert.match(inferred.checks, /^test \(npm test\): inferred from .*; only a false claim/);
  assert.equal(declared.checks, "unit (pytest): declared in ./packr.jsonc; the stop gate is off");
  assert.equal(declared["once rules"], "deploy");
});
