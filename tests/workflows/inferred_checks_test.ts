import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { prepareState, projectCaches } from "../../src/config/state_directory.ts";
import { evolveSession, newSession } from "../../src/domain/sessions/session.ts";
import { declaresChecks } from "../../src/workflows/checks/task_checks.ts";
import { changedRules, findFirstProject, findProject } from "../../src/workflows/projects/project.ts";
import { launch, scratch } from "../support/program.ts";

const NODE = '{"scripts": {"test": "node --test"}}';
const RULES = '{"checks": {"own": {"command": "./check"}}}';

function site(files) {
  const [workspace, root] = [scratch(), Deno.realPathSync(scratch())];
  prepareState(workspace, undefined);
  for (const [path, text] of Object.entries(files)) writePrivate(join(root, path), text);
  return { workspace, root, find: (folder = "", pinned = {}) => findProject(workspace, join(root, folder), pinned) };
}

Deno.test("with no packr.jsonc the certain checks hold, at the top of the checkout, and nobody declared them", async () => {
  const { root, find } = site({ ".git/HEAD": "", "package.json": NODE, "web/package.json": NODE });
  const project = await find("web");
  const { checks, ...rest } = project.rules;
  assert.deepEqual([project.root, checks[0].commands], [root, ["npm test"]]);
  assert.deepEqual(rest, { on_stop: "claims", once: [], inferred: true });
  assert.deepEqual([declaresChecks(project), changedRules(project)], [false, undefined]);
  assert.equal([...Deno.readDirSync(root)].length, 3);
});

Deno.test("otherwise the root is the nearest folder with a manifest, and a broken one gives nothing", async () => {
  for (const top of [{ ".git/HEAD": "", "Cargo.toml": "not = toml" }, {}]) {
    const { root, find } = site({ ...top, "web/package.json": NODE, "web/src/a.js": "" });
    assert.equal((await find("web/src")).root, join(root, "web"));
    assert.equal(await find(), undefined);
  }
});

Deno.test("check status knows inferred checks, but never those of the home folder", async () => {
  const { workspace, root } = site({ ".git/HEAD": "", "package.json": NODE, "notes/a": "" });
  const status = (HOME) => {
    const program = launch("check", "status", "--json", "--workspace", workspace);
    return runToEnd(
      { command: "env", args: [`HOME=${HOME}`, program.command, ...program.args] },
      "",
      join(root, "notes"),
    );
  };
  assert.match((await status(scratch())).stdout, /"never"/);
  const { stdout, stderr } = await status(root);
  assert.match(stdout + stderr, /RULES_NOT_FOUND/);
});

Deno.test("finding nothing is remembered until a file that was read changes", async () => {
  const { workspace, root, find } = site({ "package.json": "{}" });
  const inodeOfCache = () => Deno.statSync(join(projectCaches(workspace, root).path, "inferred")).ino;
  assert.equal(await find(), undefined);
  const first = inodeOfCache();
  writePrivate(join(root, "new.js"), "");
  assert.equal(await find(), undefined);
  assert.equal(inodeOfCache(), first);
  writePrivate(join(root, "package.json"), NODE);
  assert((await find()).rules.inferred);
});

Deno.test("inferred rules stay pinned, until a packr.jsonc appears there or above", async () => {
  for (const folder of ["web", ""]) {
    const { root, find } = site({ "web/package.json": NODE });
    const meet = async (session) =>
      evolveSession(session, { kind: "project_met", project: await find("web", session.projects) });
    const session = await meet(newSession(0));
    writePrivate(join(root, "web/package.json"), "{}");
    assert((await find("web", session.projects)).rules.inferred);
    writePrivate(join(root, folder, "packr.jsonc"), RULES);
    const projects = Object.values((await meet(session)).projects).map(({ project }) => project);
    assert.deepEqual(projects.map(({ root, rules }) => [root, rules.checks[0].name]), [[join(root, folder), "own"]]);
  }
});

Deno.test("inferred checks in one folder do not hide the declared ones of the next", async () => {
  const { workspace, root } = site({ "a/package.json": NODE, "b/packr.jsonc": RULES });
  assert.equal((await findFirstProject(workspace, [join(root, "a"), join(root, "b")])).root, join(root, "b"));
});
