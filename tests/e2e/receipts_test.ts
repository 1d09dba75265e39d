// With real Git, whose hooks run the program.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { commandLine } from "../../src/platform/shell.ts";
import { checkedProject } from "../support/checked_project.ts";
import { commitAll, git, GIT_ENV } from "../support/git.ts";
import { cli, cliJson, isWindows, launch, open, scratch } from "../support/program.ts";
import { writeFiles } from "../support/simulated_host.ts";

const TEST = { command: "npm test", files: ["src/**"] };

function tryGit(cwd, ...args) {
  return spawnSync("git", args, { cwd, encoding: "utf8", env: { ...Deno.env.toObject(), ...GIT_ENV } });
}

async function repository(checks: object = { test: TEST }) {
  const project = await checkedProject({ checks }, { "src/sum.js": "one\ntwo\n" });
  commitAll(project.root);
  const here = ["--project", project.root, ...project.where];
  const hook = (name, line) => writeFiles(project.root, { [`.git/hooks/${name}`]: `#!/bin/sh\n${line}\n` });
  const run = (...args) => commandLine(launch(...args, ...here), "posix");
  const pass = async () => {
    for (const name of Object.keys(checks)) await cliJson("check", "record", name, "--exit-code", "0", ...here);
  };
  return Object.assign(project, { here, hook, run, pass, git: (...args) => git(project.root, ...args) });
}

async function verifyIn(root, text = tryGit(root, "log", "-1").stdout) {
  const file = join(scratch(), "message.txt");
  Deno.writeTextFileSync(file, text);
  const { code, stdout } = await cli("check", "verify", file, "--project", root, "--json");
  const { verified, checks } = JSON.parse(stdout);
  assert.equal(code, verified ? 0 : 1);
  return checks.map(({ reason }) => reason ?? "verified").join();
}

const OTHER_FILES = "it passed on other files, or under other rules";

Deno.test("a receipt holds in any clone of the same content, and for no other content or rules", async () => {
  await using project = await repository();
  project.git("switch", "-qc", "work");
  project.write({ "src/sum.js": "one\nthree\n" });
  project.git("commit", "-qam", "Begin");
  project.write({ "src/new.js": "new\n" });
  project.git("add", ".");
  await project.pass();
  const { line, has_uncommitted_changes } = await cliJson("check", "receipt", ...project.here);
  assert.equal(has_uncommitted_changes, true);
  project.git("commit", "-qm", "End", "--trailer", line);
  const head = tryGit(project.root, "rev-parse", "HEAD").stdout.trim();
  project.git("gc", "-q");
  assert((await cli("check", "receipt", "--markdown", ...project.here)).stdout.includes(`On commit \`${head}\`:`));

  const clone = join(scratch(), "clone");
  git(project.root, "clone", "-q", "-c", "core.autocrlf=true", "-c", "core.fileMode=false", ".", clone);
  assert.equal(Deno.readTextFileSync(join(clone, "src/new.js")), "new\r\n");
  if (!isWindows) Deno.chmodSync(join(clone, "src/new.js"), 0o755);
  assert.equal(await verifyIn(clone), "verified");

  project.git("reset", "-q", "--soft", "HEAD~2");
  project.git("commit", "-qm", `Squashed, reworded and wrapped\n\n${line.replace(" ", "\n  ")}`);
  assert.equal(await verifyIn(project.root), "verified");
  assert.equal(
    await verifyIn(project.root, `${line}\n${line.replace("passed", "likely")}`),
    "the receipt gives it as likely",
  );
  assert.equal(await verifyIn(project.root, "Packr-Checks: is a trailer"), "the receipt does not name it");

  const changes = [
    { "src/sum.js": "one\n" },
    { "src/more.js": "" },
    { "packr.jsonc": { checks: { test: { ...TEST, command: "true" } } } },
  ];
  for (const change of changes) {
    project.write(change);
    assert.equal(await verifyIn(project.root), OTHER_FILES);
    project.git("stash", "-qu");
  }
  project.git("switch", "-q", "-");
  project.write({ "src/base.js": "changed\n" });
  project.git("add", ".");
  project.git("commit", "-qm", "The base moves");
  project.git("rebase", "-q", "HEAD", "work");
  assert.equal(await verifyIn(project.root), OTHER_FILES);
});

Deno.test("a receipt of inferred checks, in a folder of a checkout, depends on the rest of it", async () => {
  await using project = await checkedProject();
  const [top, manifest] = [scratch(), { scripts: { test: "node --test" } }];
  writeFiles(top, { "app/package.json": manifest, "app/a.test.js": "", "lib/sum.js": "1" });
  commitAll(top);
  const here = ["--project", join(top, "app"), ...project.where];
  await cliJson("check", "record", "test", "--exit-code", "0", ...here);
  const { line } = await cliJson("check", "receipt", ...here);
  // Saved among the files, which does not count.
  writeFiles(top, { "app/message.txt": line });
  assert.equal((await cli("check", "verify", join(top, "app/message.txt"), "--project", join(top, "app"))).code, 0);
  Deno.removeSync(join(top, "app/message.txt"));
  writeFiles(top, { "lib/sum.js": "2" });
  assert.equal(await verifyIn(join(top, "app"), line), OTHER_FILES);
});

Deno.test("in a Git hook, the checks are judged on what is being committed", async () => {
  await using project = await repository();
  project.hook("pre-commit", `exec ${project.run("check", "status")}`);
  const commit = (...args) => tryGit(project.root, "commit", "-qm", "A commit", ...args);

  project.write({ "src/sum.js": "broken\n" });
  project.git("add", ".");
  project.write({ "src/sum.js": "mended\n", "src/helper.js": "needed\n" });
  await project.pass();
  const refused = commit();
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /stale.*"src\/helper.js", "src\/sum.js" changed[^]*This judges the commit/);
  assert.equal(commit("-a").status, 1);
  project.git("add", ".");
  assert.equal(commit("src/sum.js").status, 1);

  // What was tested is staged, and the work has gone on.
  project.write({ "src/sum.js": "untested\n", "src/deep/scratch.js": "" });
  project.remove("src/lint");
  project.hook(
    "commit-msg",
    `git interpret-trailers --in-place --trailer "$(${project.run("check", "receipt")})" "$1"`,
  );
  assert.equal(commit().status, 0);
  assert.equal(await verifyIn(project.root), OTHER_FILES);
  project.git("stash", "-qu");
  assert.equal(await verifyIn(project.root), "verified");
});

Deno.test("a submodule is judged at the commit that is staged for it", async () => {
  await using project = await repository();
  const inner = join(project.root, "src/lib");
  project.write({ "src/lib/l.js": "broken\n" });
  commitAll(inner);
  project.git("add", ".");
  project.git("commit", "-qm", "Add the library");
  project.hook("pre-commit", `exec ${project.run("check", "status")}`);
  const commit = () => tryGit(project.root, "commit", "-qm", "A commit", "--allow-empty").status;

  project.write({ "src/lib/l.js": "mended\n" });
  await project.pass();
  assert.equal(commit(), 1);
  git(inner, "commit", "-qam", "Mend it");
  assert.equal(commit(), 1);
  assert.equal((await cliJson("check", "receipt", ...project.here)).has_uncommitted_changes, true);
  project.git("add", ".");
  assert.equal(commit(), 0);
  assert.equal((await cliJson("check", "receipt", ...project.here)).has_uncommitted_changes, false);
});

Deno.test("a task's Markdown gives the commit and the command, and says when the files have changed", async () => {
  await using project = await repository();
  await project.pass();
  await using session = await open({ ...launch("serve", ...project.where), cwd: project.root });
  await session.call("task", { action: "start", title: "Sum", mission_id: "sum", project: project.root });
  await session.call("task", { action: "finish", summary: "Done" });
  const markdown = async () => (await cli("mission", "show", "sum", "--markdown", ...project.where)).stdout;
  const before = await markdown();
  assert.match(
    before,
    /project's checks\*\*\. The files are still[^]*Command: `npm test`[^]*On commit `[0-9a-f]{40}`:/,
  );
  assert.equal(await verifyIn(project.root, before), "verified");

  project.write({ "src/sum.js": "broken\n" });
  project.git("commit", "-qam", "Break it");
  const after = await markdown();
  assert.match(after, /\*\*The files have changed since it was finished\*\*[^]*has not run on these files/);
  assert.equal(await verifyIn(project.root, after), "the receipt gives it as stale");
});
