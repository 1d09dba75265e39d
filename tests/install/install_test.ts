import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { completeMission, completeTask } from "../../scripts/driver/missions.ts";
import { PROJECT_ROOT, runTool } from "../../scripts/project.ts";
import { launchOf } from "../../src/platform/program.ts";
import { open, scratch } from "../support/program.ts";

async function completesWork({ command, args }) {
  const where = ["--workspace", scratch()];
  await using session = await open({ command, args: [...args, ...where] });
  assert.equal((await session.call("vibepackr.setup.status")).product_result.payload.identity, "verified");
  assert.equal((await completeMission(session, "installed")).decision, "complete");
  const mission_id = await completeTask(session, "Try the install");
  const shown = await runTool(command, [...args, "mission", "show", mission_id, "--json", ...where]);
  assert.equal(JSON.parse(shown).state, "done");
}

async function npmInstalled(source) {
  const project = scratch();
  Deno.writeTextFileSync(join(project, "package.json"), "{}");
  await runTool("npm", ["install", "--no-audit", "--no-fund", source], project);
  return { command: join(project, "node_modules/.bin/packr-agent-mcp"), args: [] };
}

Deno.test("outside the checkout, the archive and the npm tarball each complete a task and a mission", async () => {
  const [out, extracted] = [scratch(), scratch()];
  await runTool(Deno.execPath(), ["task", "build", "--out", out]);
  const { archive, bundle } = JSON.parse(Deno.readTextFileSync(join(out, "RELEASE.json"))).targets.portable;
  await runTool("tar", ["-xzf", join(out, archive), "--strip-components=1"], extracted);
  await completesWork(launchOf(join(extracted, "packr-agent-mcp.js"), []));
  await completesWork(await npmInstalled(join(out, bundle)));
});

Deno.test("so does the source, installed from Git", async () => {
  const repository = scratch();
  cpSync(PROJECT_ROOT, repository, {
    recursive: true,
    filter: (path) => !/^(\.git|dist|node_modules)$/.test(basename(path)),
  });
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Source"]]) {
    await runTool("git", args, repository);
  }
  await completesWork(await npmInstalled(`git+${pathToFileURL(repository)}`));
});
