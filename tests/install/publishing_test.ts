import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { completeTask } from "../../scripts/driver/missions.ts";
import { runTool } from "../../scripts/project.ts";
import { open, scratch } from "../support/program.ts";

const task = (...args) => runTool(Deno.execPath(), ["task", "--quiet", ...args]);
const readJson = (...path) => JSON.parse(Deno.readTextFileSync(join(...path)));

Deno.test("server.json names the npm tarball, which claims it and serves with its arguments", async () => {
  const [out, project] = [scratch(), scratch()];
  await task("build", "--out", out, "--repository", "Example/tools.js");
  const server = readJson(out, "server.json");
  assert.equal(server.name, "io.github.Example/packr-agent-mcp");
  assert(server.description.length <= 100, "The registry allows 100 characters");

  const [{ identifier, version, packageArguments }] = server.packages;
  Deno.writeTextFileSync(join(project, "package.json"), "{}");
  await runTool("npm", ["install", "--no-audit", "--no-fund", join(out, `${identifier}-${version}.tgz`)], project);
  const manifest = readJson(project, "node_modules", identifier, "package.json");
  assert.deepEqual(
    [manifest.mcpName, manifest.version, manifest.repository.url],
    [server.name, version, "git+https://github.com/Example/tools.js.git"],
  );
  // The schema describes a named argument as `--flag=value`.
  const args = packageArguments.map(({ name, value = scratch() }) => `${name}=${value}`);
  await using session = await open({ command: join(project, "node_modules/.bin", identifier), args });
  await completeTask(session, "Try the entry");

  await task("release:verify", out);
  Deno.writeTextFileSync(join(out, "server.json"), "\n", { append: true });
  await assert.rejects(task("release:verify", out), /server\.json: expected/);

  // An entry from an earlier build would name a tarball that no longer claims it.
  await task("build", "--out", out, "--stage", "package");
  assert(!existsSync(join(out, "server.json")));
});

Deno.test("a repository that is not OWNER/NAME is refused before anything is built", async () => {
  const out = join(scratch(), "dist");
  for (const repository of ["", "tools", "https://github.com/Example/tools", "Example/tools/"]) {
    await assert.rejects(task("build", "--out", out, `--repository=${repository}`), /--repository/);
  }
  assert(!existsSync(out));
});
